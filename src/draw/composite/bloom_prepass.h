/* A tile's particles, stacked straight at a reduced level: all that bloom needs to know of them, for a fraction of the
 * work of stacking the tile and shrinking it. */
#pragma once

#include "draw/composite/stack.h"

/* False if the result would be too far from the tile's own, or if the tile is so costly that it is better stacked once
 * and kept. */
bool sr_glimpse_serves(const sr_plan *plan, size_t tile);

/* The level is above 0. The result is on the scratch, and has no pixels if the tile has no particles. */
sr_layer sr_glimpse_tile(const sr_plan *plan, size_t tile, int level, sr_tile_scratch *scratch);
