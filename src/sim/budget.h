/* The limit on the memory that a scene's particles take together, and that on its gases. */
#pragma once

#include "sim/effect.h"

#include <stdatomic.h>

/* The bytes claimed so far, by any number of threads. Starts as {0}. */
typedef struct {
    atomic_size_t bytes, gas_bytes;
} sr_memory_budget;

#define SR_MAX_GAS_BYTES 6e9

/* What one particle is charged. */
size_t sr_budget_cost(const sr_emitter *emitter);
/* How many more of the emitter's particles would fit now. */
size_t sr_budget_room(const sr_memory_budget *budget, const sr_emitter *emitter);
/* Claims nothing unless all of it fits. */
bool sr_budget_claim(sr_memory_budget *budget, size_t bytes);
void sr_budget_release(sr_memory_budget *budget, size_t bytes);
/* Records that the emitter has passed the limit, and returns false. */
bool sr_budget_refuse(const sr_emitter *emitter, sr_error *error);

/* Refuses instances whose rates and bursts are sure to pass the limit by the scene time `until`. */
bool sr_budget_precheck(const sr_effect_instance *instances, size_t count, double until, sr_error *error);
