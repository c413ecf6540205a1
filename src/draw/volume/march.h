/* Ray-marches a shot's volumes into a layer. */
#pragma once

#include "draw/depth/depth.h"
#include "draw/volume/volume.h"

/* The coarsest level at which every fine cell is still about a pixel wide. */
int sr_march_level(const sr_shot *shot);
/* The pixels of that level in which they may show. */
sr_rect sr_march_bounds(const sr_shot *shot, int level);

/* Where the rays end. Both arrays cover sr_level_rect, and at most one is set. */
typedef struct {
    const float *inverse_depth;
    const sr_depth_range *ranges;
} sr_ray_ends;

/* Fills `far` and, if there are ranges, `near`, which has the same rectangle: see depth.h. */
void sr_march(const sr_shot *shot, int level, sr_ray_ends ends, const sr_layer *far, const sr_layer *near,
              sr_pool *pool);
