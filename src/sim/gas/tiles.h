/* The sparse part of a gas's grid: which tiles of cells are in use, and the runs of them that loops go over. */
#pragma once

#include "base/lattice.h"
#include "base/pool.h"

/* In cells of motion. A run starts and ends at a multiple of two tiles, so that its rows are whole vectors. */
enum { SR_GAS_TILE = 4, SR_RUN_STEP = 2 * SR_GAS_TILE, SR_LONGEST_RUN = 64 };

typedef struct {
    sr_lattice lattice; /* of the tiles */
    uint8_t *used;      /* 0 or 1 for each */
    SR_ARRAY(sr_box) runs;
    sr_box bounds; /* of the runs */
    size_t cells;  /* in them */
} sr_tile_set;

/* With none in use. Release it with free(runs.items). */
sr_tile_set sr_tile_set_new(sr_arena *arena, const sr_lattice *cells);

typedef void sr_box_visitor(void *context, sr_box cells);

/* Makes it the tiles that are marked in `wanted`, and their partners along x. `drop` hears of the cells that leave. */
void sr_tile_set_update(sr_tile_set *set, const uint8_t *wanted, sr_box_visitor *drop, void *context);

/* Marks the tiles that hold any of those cells. */
void sr_tiles_mark(uint8_t *marks, const sr_lattice *tiles, sr_box cells);
bool sr_tiles_any(const uint8_t *marks, const sr_lattice *tiles, sr_box cells);

/* Calls `work` for each run, with its index, on the pool if there are enough cells to be worth that. */
typedef void sr_run_work(const void *context, sr_box run, size_t index);
void sr_tile_set_for(const sr_tile_set *set, sr_pool *pool, sr_run_work *work, const void *context);

#define SR_RUN_KERNEL(name) SR_KERNEL(name, (const void *context, sr_box run, size_t index), (context, run, index))

/* A number for each fine cell along a run. */
typedef float sr_fine_row[SR_LATTICE_POINTS];
