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

/* Light that is enlarged and added to a tile as it is encoded. */
typedef struct {
    const sr_layer *light;
    int level; /* above 0 */
    /* Where a tile is the plain background and the halo is smooth, 8-bit pixels may be interpolated between the halo's
     * own rows, which alone are tone-mapped. A tile with a stride of 0 is plain throughout. */
    bool interpolates;
    sr_rgba background;
} sr_halo;

/* Writes a tile's pixels to their place in each form of the frame. In a transparent frame, `matter` is the part of them
 * that comes from things which cover, or NULL if nothing does. Any more alpha than it has is a caught shadow. `halo`
 * may be NULL. */
void sr_post_encode(const sr_layer *light, const sr_layer *matter, const sr_halo *halo, sr_encoding how,
                    sr_frame_forms frame, int frame_width);
/* Copies the top row of `rect` down the rest of it. */
void sr_post_repeat_row(sr_rect rect, sr_frame_forms frame, int frame_width);
