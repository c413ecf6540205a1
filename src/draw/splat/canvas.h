/* A tile as the splatter's kernels see it. */
#pragma once

#include "draw/depth/depth.h"
#include "draw/image/sort_keys.h"
#include "draw/splat/mip_chain.h"
#include "draw/splat/splat.h"
#include "draw/view/camera.h"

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

/* Some splats of one look. */
typedef struct {
    const sr_splats *splats;
    const sr_look *look;
    sr_mip_chain *chain; /* NULL if they are all points and lines */
} sr_splat_source;

/* Sources are drawn in turn. If they cover, all their splats go from the farthest to the nearest;
 * equals keep their order. `order` is scratch memory. */
void sr_splat_tile(const sr_canvas *canvas, const sr_splat_source *sources, size_t count, size_t tile,
                   sr_sort_keys *order);
