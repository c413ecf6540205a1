/* Integrates an emitter's rules. */
#pragma once

#include "sim/batch.h"
#include "sim/effect.h"

/* Takes each particle from its SR_EARLIER state, at `age`, through `seconds` to the end of `tick`. Unless the rules
 * move it, its position and velocity must be there already. */
void sr_runge_kutta(const sr_source *source, sr_batch *batch, int32_t tick, const float *seconds, const float *age);
