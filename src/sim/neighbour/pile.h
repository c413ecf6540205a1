/* The force `separate`. The particles of all a system's emitters that have it push one another, and fall asleep once
 * they are at rest, so that a pile neither jitters nor sinks. */
#pragma once

#include "sim/emitter_state.h"

/* Memory to work in. It holds nothing from one tick to the next. */
typedef struct sr_pile sr_pile;

/* Takes those emitters' particles through sr_step_move, and corrects where that leaves them. `*scratch` starts as
 * NULL. */
void sr_pile_move(sr_pile **scratch, const sr_emitter_state *emitters, size_t count, int32_t tick, sr_pool *pool);
void sr_pile_free(sr_pile **scratch);
