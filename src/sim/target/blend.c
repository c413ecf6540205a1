#include "sim/target/blend.h"

#include "base/vector.h"
#include "sim/target/target.h"

#include <string.h>

/* `away` goes from 1 to 0, at the rate `closing`. */
typedef struct {
    sr_lanes away, closing;
} easing;

SR_KERNEL(ease, (const sr_block *block, const float *by, const float *seconds, easing *restrict eased),
          (block, by, seconds, eased))
{
    const float *t = block->input[SR_IN_T];
    for (int i = 0, lanes = block->lanes; i < lanes; i++) {
        const float x = sr_clamp((by[i] - t[i]) / seconds[i], 0, 1);
        eased->away[i] = sr_smootherstep(x);
        eased->closing[i] = 30 * x * x * (1 - x) * (1 - x) / seconds[i];
    }
}

SR_KERNEL(move,
          (const easing *eased, const sr_lanes *place, int lanes, sr_lanes *restrict position,
           sr_lanes *restrict velocity),
          (eased, place, lanes, position, velocity))
{
    SR_INDEPENDENT
    for (int i = 0; i < lanes; i++) {
        const sr_vec target = SR_LANE(place, i), gap = sr_sub(SR_LANE(position, i), target);
        SR_SET_LANE(position, i, sr_madd(target, gap, eased->away[i]));
        SR_SET_LANE(velocity, i, sr_madd(sr_scale(SR_LANE(velocity, i), eased->away[i]), gap, -eased->closing[i]));
    }
}

SR_KERNEL(mix, (const easing *eased, const sr_lanes *to, int columns, int lanes, sr_lanes *restrict mixed),
          (eased, to, columns, lanes, mixed))
{
    for (int column = 0; column < columns; column++)
        for (int i = 0; i < lanes; i++)
            mixed[column][i] = to[column][i] + (mixed[column][i] - to[column][i]) * eased->away[i];
}

static void point_at(sr_block *block, int input, const sr_lanes *columns, int count)
{
    for (int i = 0; i < count; i++)
        block->input[input + i] = columns[i];
}

void sr_targets_blend(const sr_items *targets, const sr_batch *batch, sr_block *block, sr_lanes *position,
                      sr_lanes *velocity, sr_target_inputs *inputs)
{
    const bool paired = sr_targets_paired(targets), colored = batch->layout->slot[sr_target_column(0) + 3] >= 0;
    const int lanes = block->lanes;
    _Alignas(64) sr_lanes by, seconds;
    _Alignas(64) easing eased;
    if (colored) {
        memcpy(inputs->source, sr_batch_vector(batch, SR_IN_SOURCE), sizeof inputs->source);
        point_at(block, SR_IN_SOURCE, (const sr_lanes *)inputs->source, 4);
    }
    if (paired)
        memcpy(inputs->target, sr_batch_vector(batch, SR_IN_TARGET), sizeof inputs->target);
    for (size_t i = 0; i < targets->count; i++) {
        const sr_lanes *place = sr_batch_vector(batch, paired ? sr_target_column(i) : SR_IN_TARGET);
        point_at(block, SR_IN_TARGET, place, 3);
        sr_target_timing(targets, i, block, &by, &seconds);
        ease(block, by, seconds, &eased);
        move(&eased, place, lanes, position, velocity);
        if (paired)
            mix(&eased, place, 3, lanes, inputs->target);
        if (colored)
            mix(&eased, place + 3, 4, lanes, inputs->source);
    }
    if (paired)
        point_at(block, SR_IN_TARGET, (const sr_lanes *)inputs->target, 3);
}
