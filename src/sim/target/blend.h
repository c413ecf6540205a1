/* Blends particles from their simulated paths to their targets, so that whatever the forces do, they are on time. */
#pragma once

#include "sim/batch.h"

#include "scene/keys.h"

/* What particles read as `target` and `source` on their way through paired targets. */
typedef struct {
    sr_lanes target[3], source[4];
} sr_target_inputs;

/* `block` views the batch, with `position` and `velocity` as its own. It is pointed at `inputs` if those change. */
void sr_targets_blend(const sr_items *targets, const sr_batch *batch, sr_block *block, sr_lanes *position,
                      sr_lanes *velocity, sr_target_inputs *inputs);
