/* Still images, decoded to the values they store: no gamma or colour profile is applied. */
#pragma once

#include "base/file.h"

enum { SR_MAX_IMAGE_SIDE = 16384, SR_MAX_IMAGE_PIXELS = 1 << 26 };

typedef struct {
    int width, height;
    bool has_alpha;       /* false if the file has no transparency of any kind */
    const uint16_t *rgba; /* straight alpha, top row first; 8-bit values are scaled by 257 */
} sr_image;

/* Whether a file that starts so is meant as an image. 32 bytes are enough. */
bool sr_image_recognised(sr_bytes start);
/* The usual ending, without its dot, for the file of an image that is recognised. */
const char *sr_image_extension(sr_arena *arena, sr_bytes start);
/* Tells the format from the content. `name` is what a message calls the image. The arena owns the result. */
const sr_image *sr_image_decode(sr_arena *arena, sr_bytes bytes, const char *name, sr_where where, sr_error *error);
