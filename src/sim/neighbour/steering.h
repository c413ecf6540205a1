/* Reynolds's boids: before a tick, works out the acceleration that each `flock` force will give in it. */
#pragma once

#include "sim/emitter_state.h"

/* Memory to work in. It holds nothing from one tick to the next. */
typedef struct sr_steering sr_steering;

/* Fills SR_STEERING for one of a system's emitters, from where all their particles are at the start of `tick`.
 * `*scratch` starts as NULL. */
void sr_steer(sr_steering **scratch, const sr_emitter_state *emitters, size_t index, int32_t tick, sr_pool *pool);
void sr_steering_free(sr_steering **scratch);
