/* How near the objects are at each pixel, and what reduced layers need to know of that.
 *
 * A pixel of a reduced layer spans near and far things alike. So such a layer is drawn twice, against the nearest and
 * the farthest depth around each of its pixels, and each pixel of the frame mixes the two by its own depth. Neither
 * picture has an edge where the frame's pixels use it, so there is no halo. For surfaces in between, see junctions.h.
 */
#pragma once

#include "base/memory.h"
#include "draw/image/tile.h"

typedef struct {
    float near, far;
} sr_depth_range;

typedef struct sr_upsampling sr_upsampling;

SR_INLINE sr_depth_range sr_depth_range_join(sr_depth_range a, sr_depth_range b)
{
    return (sr_depth_range){sr_max(a.near, b.near), sr_min(a.far, b.far)};
}

/* Of a pixel and its four neighbours. */
SR_INLINE sr_depth_range sr_depth_range_about(float own, float left, float right, float above, float below)
{
    return (sr_depth_range){sr_max(sr_max(sr_max(left, right), sr_max(above, below)), own),
                            sr_min(sr_min(sr_min(left, right), sr_min(above, below)), own)};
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

/* Copies the inverse depth of a tile and its rim to memory that is laid out like a tile's, and returns its first pixel.
 */
const float *sr_depth_tile(const sr_depth *depth, sr_rect tile, float memory[SR_TILE_PIXELS]);

/* Like sr_layer_composite, for a layer that was drawn twice. `upsampling` may be NULL, and `spare` is memory for two
 * tiles. */
void sr_depth_composite(const sr_depth *depth, const sr_layer *tile, const sr_layer *far, const sr_layer *near,
                        int level, bool covers, const sr_upsampling *upsampling, sr_rgba *spare);
