/* Random swirls about six cells wide (after Kim 2008). They are a tile of curl noise, so they neither gather nor thin
 * what they move. */
#pragma once

#include "sim/gas/tiles.h"

const float *sr_eddies_new(sr_arena *arena);

/* The swirls along a row of cells, from `x` on. Each is about 1 long. They dissolve into new ones as `phase` grows by
 * 1. */
void sr_eddies_row(const float *eddies, uint32_t seed, float phase, int x, int y, int z, int count, sr_fine_row *row);
