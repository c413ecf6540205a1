/* A sprite out of focus. While its blur is small beside it, its own figure is softened; a larger blur takes the shape
 * of the lens, a disc. Either way it keeps its light. */
#pragma once

#include "draw/figure/look.h"
#include "draw/project/sprite.h"

typedef struct {
    float bokeh;  /* how much of it is the disc */
    float radius; /* of the disc, to the outside of its rim */
    float rim;    /* half of the rim's width, as a share of that */
    float edge;   /* the width in pixels of the sharpest edge left in it */
} sr_blur;

static inline sr_blur sr_sprite_blur(const sr_sprite *sprite, const sr_look *look)
{
    const float lens = sprite->defocus, longer = sr_max(sr_vec2_length(sprite->across), sr_vec2_length(sprite->down));
    const float own =
        sr_max(4 * longer * sqrtf(look->profile.variance), 1e-6f); /* the radius of a disc that is spread as far */
    const float bokeh = lens > 0.5f ? sr_smoothstep(sr_clamp(lens / own - 0.5f, 0, 1)) : 0,
                radius = sqrtf(lens * lens + own * own);
    const float rim = sr_lerp(0.5f, sr_clamp(sr_max(0.7f * own, 0.75f) / radius, 0.05f, 0.5f), bokeh);
    return (sr_blur){bokeh, radius / (1 - rim), rim, sr_min(1.5f * lens, bokeh > 0 ? 2 * rim * radius : INFINITY)};
}
