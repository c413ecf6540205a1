/* Approximate optimal transport between two sets of as many points. */
#pragma once

#include "base/pool.h"
#include "base/vector.h"

/* Gives each of `from` a different one of `to`, by its index in `match`, so that travel is short and neighbours stay
 * neighbours. The points must be finite. It takes time n log n, and gives the same on any CPU and for any pool. */
void sr_transport(const sr_vec *from, const sr_vec *to, size_t count, uint32_t *match, sr_pool *pool);
