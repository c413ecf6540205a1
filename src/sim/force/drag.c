#include "sim/force.h"

static const sr_key keys[] = {
    {"rate", SR_NUMBER, 0, SR_EACH_TICK, .unit = "1/s", .preset = "1", .max = 10000,
     .help = "speed falls to 37% in 1 / rate seconds"},
    {0},
};

SR_KERNEL(add, (const void *settings, const sr_motion *motion, sr_push *push), (settings, motion, push))
{
    sr_lanes rate;
    sr_eval(settings, &motion->block, &rate);
    for (int i = 0, lanes = motion->block.lanes; i < lanes; i++)
        push->drag[i] += rate[i];
}

const sr_force_kind sr_force_drag = {
    {"drag", "slowing in proportion to speed", keys, sizeof(sr_value)}, add, .drags = true};
