/* Worker threads for loops whose results do not depend on who runs which item. */
#pragma once

#include <stddef.h>

enum { SR_MAX_THREADS = 256 };

/* The cores that the affinity mask and the cgroup's quota allow. */
int sr_available_cores(void);

typedef struct sr_pool sr_pool;
/* `threads` counts the caller, so 1 starts none. */
sr_pool *sr_pool_new(int threads);
void sr_pool_free(sr_pool **pool);
int sr_pool_threads(const sr_pool *pool);

/* Calls work(context, i, worker) for each i below count and returns when all have finished. Calls that run
 * at once for one loop have different `worker` numbers, all below sr_pool_threads. Several threads may each
 * run a loop on one pool. A NULL pool runs the loop on the caller. */
void sr_pool_for(sr_pool *pool, size_t count, void (*work)(void *context, size_t item, int worker), void *context);

/* A steady clock, for measuring. */
double sr_clock_seconds(void);
