/* The one repeating texture behind `rock` and `grass`. */
#pragma once

#include "draw/texture.h"
#include "sim/columns.h"

/* Its channels are the rock's tone, its slopes along u and v, and the grass's tone. Tones lie around 0.5. */
const sr_texture *sr_stone_texture(void);

/* Adds each lane's share of one mip level at u and v, which are within 0..1. The texture has no texels of its own:
 * they are kept here as bytes, which stay in cache. */
void sr_stone_add_level(const float *u, const float *v, const int *level, const float *share, int lanes,
                        sr_lanes *sums);
