/* From light to the bytes of a frame: exposure, bloom, the roll-off to white, dither and alpha. */
#pragma once

#include "draw/tile.h"
#include "scene/keys.h"

typedef struct {
    sr_value bloom, bloom_reach, exposure;
    bool dither;
} sr_post;

extern const sr_key sr_post_keys[];

typedef struct {
    bool linear, transparent, premultiplied, dither;
} sr_encoding;

/* Writes a tile's pixels to their place in an 8-bit RGBA frame. */
void sr_post_encode(const sr_layer *light, sr_encoding encoding, uint8_t *frame, int frame_width);
