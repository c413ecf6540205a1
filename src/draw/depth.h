/* How near the objects are at each pixel, and what reduced layers need to know of that.
 *
 * A pixel of a reduced layer spans near and far things alike. So such a layer is drawn twice, against the nearest and
 * the farthest depth around each of its pixels, and each pixel of the frame mixes the two by its own depth. Neither
 * picture has an edge where the frame's pixels use it, so there is no halo. */
#pragma once

#include "base/memory.h"
#include "draw/tile.h"

typedef struct {
    float near, far;
} sr_span;

/* Over sr_level_rect, rows end to end. */
typedef struct {
    bool made;
    sr_rect rect, served;     /* the second joins the layers for which it has been asked */
    SR_ARRAY(sr_span) own;    /* of the frame's pixels within each of the level's */
    SR_ARRAY(sr_span) around; /* within reach of the enlarging filter, or on a slope, of its strong middle */
    SR_ARRAY(sr_span) wide;   /* a pixel further */
} sr_depth_level;

/* Start as {0}. */
typedef struct {
    sr_grid grid;
    sr_rect rect; /* outside it there is nothing; empty if there is nothing at all */
    /* sr_nearness of each pixel of the whole grid, rows end to end: the mean of its samples, with 0 for nothing. */
    SR_ARRAY(float) nearness;
    SR_ARRAY(float) tile_nearest;
    sr_depth_level levels[SR_LEVELS];
} sr_depth;

void sr_depth_release(sr_depth *depth);

/* Starts a frame, and returns `nearness` for the caller to fill within `rect`. Then comes sr_depth_finish, for each
 * tile. */
float *sr_depth_begin(sr_depth *depth, sr_grid grid, sr_rect rect);
void sr_depth_finish(sr_depth *depth, size_t tile);

/* No pixel of that part of the frame is nearer than this. */
float sr_depth_nearest(const sr_depth *depth, sr_rect rect);

/* For a level above 0, made when first asked for. `around` and `wide` are filled in as far as a layer with those bounds
 * needs them.
 */
const sr_depth_level *sr_depth_reduce(sr_depth *depth, int level, sr_rect layer);

/* Copies the nearness of a tile and its rim to memory that is laid out like a tile's, and returns its first pixel. */
const float *sr_depth_tile(const sr_depth *depth, sr_rect tile, float memory[SR_TILE_PIXELS]);

/* Like sr_layer_lay, for a layer that was drawn twice. `spare` is memory for two tiles. */
void sr_depth_lay(const sr_depth *depth, const sr_layer *tile, const sr_layer *far, const sr_layer *near, int level,
                  bool covers, sr_rgba *spare);
