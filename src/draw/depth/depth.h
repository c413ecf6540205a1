/* How near the objects are at each pixel, and what reduced layers need to know of that.
 *
 * A pixel of a reduced layer spans near and far things alike. So such a layer is drawn twice, against the nearest and
 * the farthest depth around each of its pixels, and each pixel of the frame mixes the two by its own depth. Neither
 * picture has an edge where the frame's pixels use it, so there is no halo. For surfaces in between, see upsampling.h.
 */
#pragma once

#include "draw/image/tile.h"
#include "value/block.h"

typedef struct {
    float near, far;
} sr_depth_range;

SR_INLINE sr_depth_range sr_depth_range_join(sr_depth_range a, sr_depth_range b)
{
    return (sr_depth_range){sr_max(a.near, b.near), sr_min(a.far, b.far)};
}

/* How much a surface takes of the nearer of two pictures. Close to either end it takes that picture alone, or a curved
 * rim would let smoke through. */
SR_INLINE float sr_near_share(float inverse_depth, sr_depth_range ends)
{
    const float middle = (ends.near + ends.far) / 2, steepness = 2.5f / sr_max(ends.near - ends.far, 1e-20f);
    return sr_clamp(0.5f + (inverse_depth - middle) * steepness, 0, 1);
}

/* A pixel on an object's edge holds a mean, and takes as much of each neighbour's share as that implies. */
SR_INLINE float sr_edge_share(float own, sr_depth_range about, sr_depth_range ends)
{
    return sr_lerp(sr_near_share(about.far, ends), sr_near_share(about.near, ends),
                   (own - about.far) / sr_max(about.near - about.far, 1e-20f));
}

/* Over sr_level_rect, rows end to end. */
typedef struct {
    bool made;
    sr_rect rect, served;            /* the second joins the layers for which it has been asked */
    SR_ARRAY(sr_depth_range) own;    /* of the frame's pixels within each of the level's */
    SR_ARRAY(sr_depth_range) around; /* within reach of the enlarging filter, or on a slope, of its strong middle */
    SR_ARRAY(sr_depth_range) wide;   /* a pixel further */
} sr_depth_level;

/* Start as {0}. */
typedef struct {
    sr_grid grid;
    sr_rect rect; /* outside it there is nothing; empty if there is nothing at all */
    /* sr_inverse_depth of each pixel of the whole grid, rows end to end: the mean of its samples, with 0 for nothing.
     */
    SR_ARRAY(float) inverse_depth;
    SR_ARRAY(float) tile_nearest;
    sr_depth_level levels[SR_LEVELS];
} sr_depth;

void sr_depth_release(sr_depth *depth);

/* Starts a frame, and returns `inverse_depth` for the caller to fill within `rect`. Then comes sr_depth_finish, for
 * each tile. */
float *sr_depth_begin(sr_depth *depth, sr_grid grid, sr_rect rect);
void sr_depth_finish(sr_depth *depth, size_t tile);

/* No pixel of that part of the frame is nearer than this. */
float sr_depth_nearest(const sr_depth *depth, sr_rect rect);

/* For a level above 0, made when first asked for. `around` and `wide` are filled in as far as a layer with those bounds
 * needs them.
 */
const sr_depth_level *sr_depth_reduce(sr_depth *depth, int level, sr_rect layer);

/* The depth of the objects at each of a tile's pixels, laid out as its pixels are. On an object's edge there are two
 * surfaces, and the nearer one has `share` of the pixel. */
typedef struct {
    float near[SR_TILE_PIXELS + SR_LANE_STEP], far[SR_TILE_PIXELS + SR_LANE_STEP], share[SR_TILE_PIXELS + SR_LANE_STEP];
    bool cleared; /* its rim is; start as false */
} sr_occluders;

/* Fills `memory` and returns it. */
const sr_occluders *sr_depth_occluders(const sr_depth *depth, sr_rect tile, float setback, sr_occluders *memory);
/* The inverse depths of part of a row, and the extremes of each pixel and its four neighbours. */
SR_INLINE const float *sr_depth_row(const sr_depth *depth, int x0, int x1, int y, float *restrict near,
                                    float *restrict far)
{
    const int width = x1 - x0, stride = depth->grid.width;
    const float *here = depth->inverse_depth.items + (size_t)y * stride + x0, *above = y > 0 ? here - stride : here,
                *below = y + 1 < depth->grid.height ? here + stride : here;
    float row[SR_TILE_WIDTH + 2];
    row[0] = here[x0 > 0 ? -1 : 0];
    memcpy(row + 1, here, (size_t)width * sizeof *row);
    row[width + 1] = here[x1 < stride ? width : width - 1];
    for (int x = 0; x < width; x++) {
        near[x] = sr_max(sr_max(sr_max(row[x], row[x + 2]), sr_max(above[x], below[x])), here[x]);
        far[x] = sr_min(sr_min(sr_min(row[x], row[x + 2]), sr_min(above[x], below[x])), here[x]);
    }
    return here;
}
