/* Which place each particle has in each of its targets. Those born in one epoch share the places out together. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

/* A particle's place in a target is the one that birth `index[target]` of a burst of `count` would draw. */
typedef struct {
    uint32_t key, count;
    uint32_t index[];
} sr_assignment;

/* A hash table of assignments, by the particle's key. */
typedef struct {
    int32_t first, end; /* the ticks of its epoch */
    size_t stride, capacity;
    uint32_t *words;
} sr_pairing;

/* Starts as {0}. */
typedef struct sr_pairings {
    SR_ARRAY(sr_pairing) epochs; /* in order */
} sr_pairings;

sr_pairing sr_pairing_new(int32_t first, int32_t end, size_t particles, size_t targets);
/* `count` is above 0. The caller fills in `index`. */
sr_assignment *sr_pairing_add(const sr_pairing *pairing, uint32_t key, uint32_t count);

/* NULL for a particle that has none. */
const sr_assignment *sr_pairings_find(const sr_pairings *pairings, int32_t birth_tick, uint32_t key);
/* Frees the epochs that are over by `tick`. */
void sr_pairings_drop(sr_pairings *pairings, int32_t tick);
void sr_pairings_release(sr_pairings *pairings);
