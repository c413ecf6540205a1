/* The living particles of one emitter in one instance. */
#pragma once

#include "base/pool.h"
#include "sim/birth/schedule.h"
#include "sim/checkpoint.h"
#include "sim/event/dispatch.h"
#include "sim/target/pairing.h"

typedef struct {
    sr_schedule schedule;
    SR_ARRAY(sr_batch *) batches;
    size_t held; /* particles in the batches, some of them dead */
    size_t most; /* of a sample; 0 for all */
    uint32_t thinning;
    sr_memory_budget *budget;
    size_t claimed; /* of the budget */
    sr_births births;
    sr_births spawned;    /* by its parents, in the ticks that it is about to run */
    sr_pairings pairings; /* for the births of those ticks */
} sr_emitter_state;

typedef SR_ARRAY(sr_spawn_queue) sr_spawn_queues;

/* With `most` above 0, only so many of the emitter's own births, evenly spread, are alive at once. */
void sr_emitter_state_start(sr_emitter_state *state, sr_source source, size_t most, sr_memory_budget *budget);
void sr_emitter_state_release(sr_emitter_state *state);

/* The first tick whose births can leave anything behind at `goal`. */
int32_t sr_emitter_state_first_needed(const sr_emitter_state *state, int32_t goal);

/* Saves it between two ticks, or loads it into one that has just started. */
void sr_emitter_state_transfer(sr_emitter_state *state, sr_archive *archive);

/* Runs ticks [from, to), and appends what its events lead to. Fails past the budget's limit. With
 * `separate`, that is one tick, for which sr_pile_move has been called. */
bool sr_emitter_state_advance(sr_emitter_state *state, int32_t from, int32_t to, sr_purpose purpose,
                              sr_spawn_queues *queues, sr_pool *pool, sr_error *error);
