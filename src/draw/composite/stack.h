/* Lays a rasterised plan's backdrop and passes on one another, a tile at a time. */
#pragma once

#include "draw/project/plan.h"

/* What one worker needs. */
typedef struct {
    sr_rgba picture[SR_TILE_PIXELS], backdrop[SR_TILE_PIXELS], matter[SR_TILE_PIXELS], spare[2 * SR_TILE_PIXELS];
    float inverse_depth[SR_TILE_PIXELS];
} sr_tile_scratch;

/* Makes the worker's scratch if it has none. Release with free. */
sr_tile_scratch *sr_tile_scratch_of(sr_tile_scratch **scratch);

bool sr_pass_touches(const sr_plan *plan, const sr_pass *pass, size_t tile);
void sr_pass_draw_specks(const sr_plan *plan, const sr_pass *pass, size_t tile, const sr_canvas *canvas);

bool sr_stack_has_particles(const sr_plan *plan, size_t pass_count, size_t tile);

/* The first passes over the backdrop. If there are particles and more than the plain background behind them,
 * `backdrop` receives that and alpha is the coverage of the particles alone; otherwise it has no pixels. It may be NULL
 * if alpha does not matter. `light`, unless it is NULL, receives the part that covers nothing. False, with nothing
 * written, if the tile shows only the plain background. */
bool sr_stack_tile(const sr_plan *plan, size_t pass_count, size_t tile, const sr_layer *onto, sr_layer *backdrop,
                   const sr_layer *light, sr_tile_scratch *scratch);
/* Turns that `light` into the rest of a finished tile, whose particles have been exposed by `gain`. */
void sr_stack_matter(const sr_layer *light, const sr_layer *tile, float gain);

/* Fills `onto` with the picture as it stands before pass `index`. */
void sr_stack_until(const sr_plan *plan, size_t index, const sr_layer *onto, sr_pool *pool);

/* As a game's screen does. */
void sr_tile_clamp(const sr_layer *tile);
