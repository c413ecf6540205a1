/* One tick for one batch. */
#pragma once

#include "sim/event/dispatch.h"

/* False if, by the start of the tick, the whole batch was dead. */
bool sr_step(const sr_source *source, sr_batch *batch, int32_t tick, sr_spawn_queue *queue);

/* Takes each particle from its SR_EARLIER state, at `age`, through `seconds` to the end of `tick`. Unless the rules
 * move it, its position and velocity must be there already. */
void sr_runge_kutta(const sr_source *source, sr_batch *batch, int32_t tick, const float *seconds, const float *age);
