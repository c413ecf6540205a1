/* The light inside smoke that comes from all around: how much of the sky each cell sees, and the glow of the fire near
 * it. Both are gathered over ever larger cells, as in a mip pyramid. */
#pragma once

#include "base/pool.h"
#include "draw/light/medium.h"

enum { SR_INDIRECT_LEVELS = 4 };
/* The numbers of a cell. */
enum { SR_OPENNESS, SR_FIRELIGHT };

typedef struct {
    sr_lattice lattice;
    sr_box bounds;
    sr_float4 *mean, *light;
} sr_indirect_level;

/* The first level's cells are twice as wide as the medium's. */
typedef struct {
    sr_indirect_level levels[SR_INDIRECT_LEVELS];
} sr_indirect;

void sr_indirect_start(sr_indirect *self, sr_arena *arena, const sr_lattice *lattice);
/* `shine` is the light that leaves each of the medium's cells. `up` is 1 or -1, for the sky's side of y. */
void sr_indirect_gather(const sr_indirect *self, const sr_medium *medium, const float *shine, float up, sr_pool *pool);

/* For so many of the medium's cells along a row. */
void sr_indirect_row(const sr_indirect *self, int x, int y, int z, int count, sr_float4 *light);
