#include "sim/force/force.h"

static const sr_key keys[] = {
    {"speed", SR_NUMBER, 0, SR_EACH_TICK, .unit = "m/s", .required = true, .max = INFINITY,
     .help = "the most that a particle may have"},
    {0},
};

SR_KERNEL(add, (const void *settings, const sr_motion *motion, sr_push *push), (settings, motion, push))
{
    const int lanes = motion->block.lanes;
    sr_lanes speed;
    sr_eval(settings, &motion->block, &speed);
    /* A weaker limit is a higher one. */
    for (int i = 0, weighted = push->weighted; weighted && i < lanes; i++)
        speed[i] = push->weight[i] > 0 ? speed[i] / push->weight[i] : INFINITY;
    for (int i = 0, first = !push->has_top_speed; first && i < lanes; i++)
        push->top_speed[i] = INFINITY;
    push->has_top_speed = true;
    for (int i = 0; i < lanes; i++)
        push->top_speed[i] = sr_min(speed[i], push->top_speed[i]);
}

const sr_force_kind sr_force_limit = {
    {"limit", "a speed limit", keys, sizeof(sr_value)}, add, SR_READS_VECTOR(SR_IN_VELOCITY)};
