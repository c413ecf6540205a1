/* What a sprite covers once the lens and the pixel grid have had their say. GL's quads and the splatter both start
 * from it, so that a particle looks the same on either side of the size at which one hands over to the other. */
#pragma once

#include "draw/figure/look.h"

/* While a sprite's blur is small beside it, its own figure is softened; a larger blur takes the shape of the lens, a
 * disc. Either way it keeps its light. */
typedef struct {
    float bokeh;  /* how much of it is the disc */
    float radius; /* of the disc, to the outside of its rim */
    float rim;    /* half of the rim's width, as a share of that */
    float edge;   /* the width in pixels of the sharpest edge left in it */
} sr_blur;

sr_blur sr_sprite_blur(const sr_sprite *sprite, const sr_look *look);

/* In the pixels of a layer. */
typedef struct {
    sr_vec2 middle, across, down, sweep;
    sr_rgba color;
    float edge; /* the width of its figure's edges */
    sr_blur blur;
    bool warped;
} sr_footprint;

/* A sprite that could fall between pixel centres is widened and dimmed instead, and keeps its light. */
sr_footprint sr_sprite_footprint(const sr_sprite *sprite, const sr_look *look, int level);

/* Below this it is widened. */
SR_INLINE float sr_least_half_width(const sr_look *look, float edge)
{
    return look->sharp_rim ? edge / 2 : 0.2f / sqrtf(sr_max(look->profile.variance, 0.01f));
}

/* A quarter of it. */
SR_INLINE float sr_footprint_area(const sr_footprint *self)
{
    return fabsf(sr_vec2_cross(self->across, self->down));
}

/* An offset in pixels, in the figure's coordinates. */
SR_INLINE sr_vec2 sr_in_figure(const sr_footprint *self, sr_vec2 offset)
{
    const float inverse = 1 / sr_vec2_cross(self->across, self->down);
    return (sr_vec2){sr_vec2_cross(offset, self->down) * inverse, sr_vec2_cross(self->across, offset) * inverse};
}

/* The widths of the figure's edge in one unit of it, along each axis. */
SR_INLINE sr_vec2 sr_footprint_edges(const sr_footprint *self)
{
    const float per_edge = sr_footprint_area(self) / self->edge;
    return (sr_vec2){per_edge / sr_vec2_length(self->down), per_edge / sr_vec2_length(self->across)};
}

/* The most that dot(way, offset) comes to within a figure that has those half-axes. */
SR_INLINE float sr_reach_along(sr_vec2 way, sr_vec2 across, sr_vec2 down, bool round)
{
    const sr_vec2 parts = {fabsf(sr_vec2_dot(way, across)), fabsf(sr_vec2_dot(way, down))};
    return round ? sr_vec2_length(parts) : parts.x + parts.y;
}

/* Samples of the shutter. Only the part of it in which the figure passes over a pixel is sampled, so a few do for any
 * speed. `sweep` is in the figure's coordinates. */
float sr_shutter_taps(const sr_look *look, sr_vec2 sweep, sr_vec2 edges);

/* What hiding by objects needs. */
typedef struct {
    float depth, per_soft;
    sr_vec2 slope;  /* of the depth, in the figure's coordinates */
    float farthest; /* that an object could be and still matter */
} sr_distance;

sr_distance sr_sprite_distance(const sr_sprite *sprite, const sr_footprint *self, int level, bool perspective);
