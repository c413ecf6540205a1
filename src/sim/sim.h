/* The simulation of a whole scene. Stepping and seeking are one path, and give the same bits. */
#pragma once

#include "sim/sample.h"
#include "sim/system.h"

typedef struct sr_sim sr_sim;

/* The instances are borrowed. */
sr_sim *sr_sim_new(const sr_effect_instance *instances, size_t count, sr_sim_options options, sr_pool *pool);
void sr_sim_free(sr_sim **sim);

/* Goes to any moment of the scene; forward in small steps is cheapest. */
bool sr_sim_seek(sr_sim *sim, double seconds, sr_error *error);

/* What may be alive at that moment, by emitter's rank, then a loop's older copies, then instance, then birth. Valid
 * until the next seek. */
const sr_slice *sr_sim_slices(const sr_sim *sim, size_t *count);

/* A gas, and a moment within the step that it last made. */
typedef struct {
    const sr_gas_state *state;
    float share;
    float pace, faded; /* as in sr_slice */
} sr_gas_moment;

/* Those that hold anything at that moment, by instance. Valid until the next seek. */
const sr_gas_moment *sr_sim_gases(const sr_sim *sim, size_t *count);
