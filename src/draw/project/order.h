/* Puts the particles of one emitter that covers in order, farthest first. Equals keep their order of birth. */
#pragma once

#include "draw/project/plan.h"
#include "draw/project/sort_keys.h"

/* Gives the first parcel the marks of all, and ranks them. */
void sr_order_marks(sr_parcel *parcels, size_t count, sr_ranks *ranks);

/* Reorders each tile's specks and dashes where they lie, across the parcels, so a crowd needs no second copy. */
void sr_order_bins(sr_parcel *parcels, size_t count, sr_grid grid, sr_pool *pool);
