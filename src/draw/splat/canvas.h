/* A tile as the splatter's kernels see it. */
#pragma once

#include "draw/depth/depth.h"
#include "draw/image/vec2.h"
#include "draw/view/camera.h"
#include "value/block.h"

typedef struct {
    sr_layer layer;
    const sr_view *view;
    int level; /* of its pixels; above 0, nothing may hide */
    bool covers;
    float nearest; /* the depth of the objects in it; infinite if there are none */
    const sr_occluders *occluders;
} sr_canvas;

/* Where a pixel of the frame is in the tile's memory, counting from its first. */
SR_INLINE int sr_canvas_index(const sr_canvas *canvas, int x, int y)
{
    return (y - canvas->layer.rect.y0) * SR_TILE_STRIDE + x - canvas->layer.rect.x0;
}

/* How much shows there of what lies at `depth`, and fades over 1 / per_soft in front of an object. */
SR_INLINE float sr_canvas_visibility(const sr_canvas *canvas, int index, float depth, float per_soft)
{
    const sr_occluders *objects = canvas->occluders;
    index += SR_TILE_FIRST;
    return sr_lerp(sr_clamp((objects->far[index] - depth) * per_soft, 0, 1),
                   sr_clamp((objects->near[index] - depth) * per_soft, 0, 1), objects->share[index]);
}

/* For what has a hard edge against objects. */
#define SR_NOT_SOFT 1e12f

/* The band about a splat's middle that holds it: in a row that lies dy below, x is within slope * dy +- half. */
typedef struct {
    float slope, half;
} sr_band;

/* For the band in which |dot(normal, offset)| <= reach. A level one is left to the splat's bounds. */
SR_INLINE sr_band sr_band_across(sr_vec2 normal, float reach)
{
    const float per_x = 1 / normal.x;
    return fabsf(normal.x) > 1e-4f * fabsf(normal.y) ? (sr_band){-normal.y * per_x, reach * fabsf(per_x)}
                                                     : (sr_band){0, 1e9f};
}

/* The pixels of the tile whose centres lie within `reach` of a place. */
SR_INLINE sr_rect sr_canvas_bounds(const sr_canvas *canvas, sr_vec2 middle, sr_vec2 reach)
{
    const sr_rect tile = canvas->layer.rect;
    return (sr_rect){(int)sr_clamp(middle.x - reach.x + 0.5f, (float)tile.x0, (float)tile.x1),
                     (int)sr_clamp(middle.y - reach.y + 0.5f, (float)tile.y0, (float)tile.y1),
                     (int)sr_clamp(middle.x + reach.x + 0.5f, (float)tile.x0, (float)tile.x1),
                     (int)sr_clamp(middle.y + reach.y + 0.5f, (float)tile.y0, (float)tile.y1)};
}

/* The disc that the lens makes of a figure whose mean is 1, as GL's shaders have it. */
SR_INLINE float sr_bokeh_weight(float radius_squared, float rim)
{
    const float inside = sr_smoothstep((1 - sqrtf(radius_squared)) * (0.5f / rim));
    return inside * (1 / (SR_PI / 4 * ((1 - rim) * (1 - rim) + rim * rim / 5)));
}
