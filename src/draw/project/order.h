/* Puts the particles of one emitter that covers in order, farthest first. Equals keep their order of birth. */
#pragma once

#include "draw/project/plan.h"
#include "draw/project/sort_keys.h"

/* Gives the first batch the sprites of all, and ranks them. */
void sr_order_sprites(sr_draw_batch *batches, size_t count, sr_sort_keys *order);

/* Reorders each tile's specks and dashes where they lie, across the batches, so a crowd needs no second copy. */
void sr_order_bins(sr_draw_batch *batches, size_t count, sr_grid grid, sr_pool *pool);
