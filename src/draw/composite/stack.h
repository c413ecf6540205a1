/* Composites a shot's backdrop and passes over one another, a tile at a time. */
#pragma once

#include "draw/composite/matting.h"
#include "draw/gl/raster.h"
#include "draw/splat/canvas.h"

/* What one worker needs. */
typedef struct {
    sr_rgba picture[SR_TILE_PIXELS], backdrop[SR_TILE_PIXELS], matter[SR_TILE_PIXELS], spare[2 * SR_TILE_PIXELS];
    sr_occluders occluders;
    sr_sort_keys order;
    sr_rgba *front[SR_TILE_PARTS]; /* made when first needed */
} sr_tile_scratch;

/* Makes it if it is NULL. */
sr_tile_scratch *sr_tile_scratch_of(sr_tile_scratch **scratch);
void sr_tile_scratch_free(sr_tile_scratch **scratch);

/* A tile with its first passes composited already, so that their images need not be kept. */
typedef struct {
    size_t pass_count; /* 0 if it is not flattened */
    sr_rgba *pixels, *light;
} sr_flat_tile;

/* A rasterised plan. Start as {0}; it keeps its memory from frame to frame. */
typedef struct sr_stack {
    const sr_plan *plan;
    sr_backdrop backdrop;
    SR_ARRAY(sr_pass_image) images;    /* by pass */
    SR_ARRAY(sr_splat_source) sources; /* by batch */
    SR_ARRAY(sr_flat_tile) flat;
    bool flat_has_backdrop; /* only where a blend must see it, since it is then shaded twice */
    SR_ARRAY(sr_tile_scratch *) scratches;
    const struct sr_stack *fronts; /* of the plan's, once they are rasterised */
    size_t front_count;
} sr_stack;

/* Leaves it with no images and nothing flattened. */
void sr_stack_start(sr_stack *stack, const sr_plan *plan);
void sr_stack_release(sr_stack *stack);

bool sr_stack_touches(const sr_stack *stack, size_t pass, size_t tile);
bool sr_stack_has_particles(const sr_stack *stack, size_t tile);
/* For a pass of splats. */
void sr_stack_splat(const sr_stack *stack, size_t pass, size_t tile, const sr_canvas *canvas, sr_tile_scratch *scratch);

/* The passes over the backdrop. If there are particles and more than the plain background behind them, `backdrop`
 * receives that and alpha is the coverage of the particles alone; otherwise it has no pixels. It may be NULL if alpha
 * does not matter. `light`, unless it is NULL, receives the part that covers nothing. False, with nothing written, if
 * the tile shows only the plain background. */
bool sr_stack_tile(const sr_stack *stack, size_t tile, const sr_layer *onto, sr_layer *backdrop, const sr_layer *light,
                   sr_tile_scratch *scratch);
/* As sr_backdrop_catch, less what mattes hide. */
bool sr_stack_catch(const sr_stack *stack, size_t tile, const sr_layer *onto, sr_tile_scratch *scratch);
/* Turns `part`, such as that `light`, into the rest of a tile. `gain` is its exposure, or 0 if it is unfinished. */
void sr_tile_complement(const sr_layer *part, const sr_layer *whole, float gain);

/* Composites the first passes into flat tiles wherever they have images, and drops those. `onto`, unless it is NULL,
 * receives its part of the result. */
void sr_stack_flatten(sr_stack *stack, size_t pass_count, const sr_layer *onto, sr_pool *pool);
/* Fills `onto` with its part of the whole shot. */
void sr_stack_copy(sr_stack *stack, const sr_layer *onto, sr_pool *pool);

/* As a game's screen does. */
void sr_tile_clamp(const sr_layer *tile);
