/* A tile's particles, composited straight at a reduced level: all that bloom needs to know of them, for a fraction of
 * the work of compositing the tile, shrinking it and keeping it. */
#pragma once

#include "draw/composite/stack.h"

/* False if the result would be too far from the tile's own, or if the tile is so costly that it is better composited
 * once and kept. */
bool sr_bloom_prepass_serves(const sr_stack *stack, size_t tile);
/* The level is above 0. The result is in the scratch, and has no pixels if the tile has no particles. */
sr_layer sr_bloom_prepass(const sr_stack *stack, size_t tile, int level, sr_tile_scratch *scratch);
