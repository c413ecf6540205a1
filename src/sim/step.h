/* One tick for one batch. */
#pragma once

#include "sim/event/dispatch.h"

/* False if, by the start of the tick, the whole batch was dead. */
bool sr_step(const sr_source *source, sr_batch *batch, int32_t tick, sr_spawn_queue *queue);
