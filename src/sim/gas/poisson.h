/* Solves for the pressure: conjugate gradients, with a multigrid V-cycle as the preconditioner (McAdams 2010). */
#pragma once

#include "sim/gas/tiles.h"

/* The pressure is 0 in the open air, and has no slope into a solid. */
enum { SR_OPEN_AIR, SR_FLUID, SR_SOLID };

enum { SR_MOST_GRID_LEVELS = 10 };

/* Outside the fluid, all of its numbers are 0. */
typedef struct {
    sr_lattice lattice;
    uint8_t *kinds;
    float *inverse; /* of the matrix's diagonal */
    float *residual, *solution, *spare;
} sr_grid_level;

typedef struct {
    sr_grid_level levels[SR_MOST_GRID_LEVELS];
    int level_count;
    float *direction;
    SR_ARRAY(float) sums; /* of each run. Release it with free(items) */
} sr_poisson;

/* It borrows three fields, which others may use between solves, within the tiles. */
void sr_poisson_start(sr_poisson *self, sr_arena *arena, const sr_lattice *lattice, float *const scratch[3]);
/* For cells that leave the tiles. */
void sr_poisson_drop(const sr_poisson *self, sr_box cells);

/* Takes the first level's `kinds`, and as its `residual` what the sum of each cell's neighbours is to fall short of
 * its own pressure's share. Improves `pressure` until a hundredth of that is left, or nearly. */
void sr_poisson_solve(sr_poisson *self, const sr_tile_set *tiles, float *pressure, sr_pool *pool);
