/* Swirls too small for the grid of motion, which stir the finer grid of matter (after Kim 2008). They are a tile of
 * curl noise, so they neither gather nor thin what they move. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

enum { SR_EDDY_PERIOD = 32 };

const float *sr_eddies_new(sr_arena *arena);

/* The swirls along a row of fine cells, from `x` on, after which they repeat. Each is about 1 long. They dissolve into
 * new ones as `phase` grows by 1. */
void sr_eddies_row(const float *eddies, uint32_t seed, float phase, int x, int y, int z, float row[3][SR_EDDY_PERIOD]);
