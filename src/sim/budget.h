/* The limit on the memory that a scene's particles take together. */
#pragma once

#include "sim/effect.h"

#include <stdatomic.h>

/* The bytes claimed so far, by any number of threads. Starts as {0}. */
typedef struct {
    atomic_size_t bytes;
} sr_crowd;

/* What one particle is charged. */
size_t sr_crowd_weight(const sr_emitter *emitter);
/* How many more of the emitter's particles would fit now. */
size_t sr_crowd_room(const sr_crowd *crowd, const sr_emitter *emitter);
/* Claims nothing unless all of it fits. */
bool sr_crowd_claim(sr_crowd *crowd, size_t bytes);
void sr_crowd_release(sr_crowd *crowd, size_t bytes);
/* Records that the emitter has passed the limit, and returns false. */
bool sr_crowd_refuse(const sr_emitter *emitter, sr_error *error);

/* Refuses performances whose rates and bursts are sure to pass the limit by the scene time `until`. */
bool sr_crowd_foresee(const sr_performance *performances, size_t count, double until, sr_error *error);
