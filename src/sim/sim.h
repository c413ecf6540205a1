/* The simulation of a whole scene. Stepping and seeking are one path, and give the same bits. */
#pragma once

#include "base/pool.h"
#include "sim/sample.h"

typedef struct sr_sim sr_sim;

/* The instances are borrowed. With `most` above 0, each emitter keeps only an even sample of about that many of
 * its own births alive. */
sr_sim *sr_sim_new(const sr_effect_instance *instances, size_t count, size_t most, sr_pool *pool);
void sr_sim_free(sr_sim **sim);

/* Goes to any moment of the scene; forward in small steps is cheapest. */
bool sr_sim_seek(sr_sim *sim, double seconds, sr_error *error);

/* What may be alive at that moment, by emitter's rank, then a loop's older copies, then instance, then birth. Valid
 * until the next seek. */
const sr_slice *sr_sim_slices(const sr_sim *sim, size_t *count);
