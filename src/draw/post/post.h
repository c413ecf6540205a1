/* From light to the bytes of a frame: exposure, bloom, the roll-off to white, dither and alpha. */
#pragma once

#include "base/pixels.h"
#include "draw/image/tile.h"
#include "scene/keys.h"

typedef struct {
    sr_value bloom, bloom_reach, exposure, spill, spill_reach;
    bool dither;
} sr_post;

extern const sr_key sr_post_keys[];

typedef struct {
    bool linear, transparent, premultiplied, dither;
} sr_encoding;

/* Writes a tile's pixels to their place in each form of the frame. In a transparent frame, `matter` is the part of them
 * that comes from things which cover, or NULL if nothing does. Any more alpha than it has is a caught shadow. */
void sr_post_encode(const sr_layer *light, const sr_layer *matter, sr_encoding how, sr_frame_forms frame,
                    int frame_width);
/* Copies the top row of `rect` down the rest of it. */
void sr_post_repeat_row(sr_rect rect, sr_frame_forms frame, int frame_width);
