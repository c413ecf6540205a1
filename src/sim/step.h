/* One tick for one batch. */
#pragma once

#include "sim/event/dispatch.h"

/* False if, by the start of the tick, the whole batch was dead. `moved`: sr_step_move has done the first half. */
bool sr_step(const sr_source *source, sr_batch *batch, int32_t tick, bool moved, sr_spawn_queue *queue);

/* The first half: forces and rules take it on from its SR_EARLIER state, with no regard to objects. */
void sr_step_move(const sr_source *source, sr_batch *batch, int32_t tick);

/* A batch at the start of a tick. */
typedef struct {
    _Alignas(64) sr_lanes seconds, age, t; /* the first is each particle's share of the tick: 0 for the dead */
    int living;
    sr_block block;
} sr_step_start;
void sr_step_look(const sr_source *source, const sr_batch *batch, int32_t tick, sr_step_start *start);

/* Takes each particle from its SR_EARLIER state, at `age`, through `seconds` to the end of `tick`. Unless the rules
 * move it, its position and velocity must be there already. */
void sr_runge_kutta(const sr_source *source, sr_batch *batch, int32_t tick, const float *seconds, const float *age);
