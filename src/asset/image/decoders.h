/* The libraries behind sr_image_decode. */
#pragma once

#include "asset/image/color.h"
#include "asset/image/orientation.h"
#include "asset/image/size_limits.h"

typedef struct {
    sr_arena *arena;
    sr_bytes bytes;
    const char *name;
    sr_where where;
    sr_error *error;
    int width, height;
    uint16_t *rgba; /* as it is stored */
    bool deep;
    sr_color_tags tags; /* the arena owns the profile */
    sr_orientation orientation;
    bool animated;
} sr_decoding;

/* Allocates `rgba`, which sr_image_decode takes over, unless the size is past the limits. */
bool sr_decoding_allocate(sr_decoding *job, int64_t width, int64_t height);
/* Records the failure and returns false. */
bool sr_decoding_damaged(const sr_decoding *job, const char *format, const char *cause);

/* The name of the image's format, or NULL. */
const char *sr_libav_format(sr_bytes start);
bool sr_decode_libav(sr_decoding *job);
/* After sr_decode_libav, fills four channels a pixel with cyan, magenta, yellow and black; 0 is no ink. */
bool sr_decode_inks(const sr_decoding *job, uint16_t *inks);
