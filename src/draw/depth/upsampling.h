/* Depth-aware upsampling. Where three or more surfaces meet, the two pictures of a reduced layer (see depth.h) suit
 * only the nearest and the farthest. There the layer is drawn again, against two depths in between, and is enlarged at
 * each pixel's own depth.
 *
 * A cell is the square between the middles of four of the layer's pixels. All of it is enlarged from the same sixteen,
 * and it has the coordinates of the last of the four. */
#pragma once

#include "draw/depth/depth.h"

/* Start as {0}. */
typedef struct {
    int level;
    sr_rect all;                     /* the arrays cover this, rows end to end */
    sr_rect rect;                    /* the layer's pixels that must be drawn again; empty if there are none */
    SR_ARRAY(uint8_t) flags;         /* of each pixel */
    SR_ARRAY(sr_depth_range) depths; /* against which to draw them */
    sr_image_buffer far, near;       /* for the rasteriser to fill with the result */
} sr_upsampling;

void sr_upsampling_release(sr_upsampling *upsampling);

/* For a layer that has been drawn twice. Says whether any would show. */
bool sr_upsampling_find(sr_upsampling *self, const sr_depth *depth, const sr_layer *far, const sr_layer *near,
                        int level);

/* Replaces their cells in part of the enlarged layer. */
void sr_upsampling_apply(const sr_upsampling *upsampling, const sr_depth *depth, const sr_layer *far,
                         const sr_layer *near, const sr_layer *large);

/* Like sr_layer_composite, for a layer that was drawn twice. `upsampling` may be NULL, and `spare` is memory for two
 * tiles. */
void sr_upsample(const sr_depth *depth, const sr_layer *tile, const sr_layer *far, const sr_layer *near, int level,
                 bool covers, const sr_upsampling *upsampling, sr_rgba *spare);
