/* One tick for one batch. */
#pragma once

#include "sim/batch.h"
#include "sim/effect.h"

/* `remember` keeps the state from before the tick, which a frame within it needs. False if, by the start of the
 * tick, the whole batch was dead. */
bool sr_step(const sr_source *source, sr_batch *batch, int32_t tick, bool remember);
