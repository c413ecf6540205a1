#include "sim/force/force.h"

static const sr_key keys[] = {
    {"speed", SR_NUMBER, 0, SR_EACH_TICK, .unit = "m/s", .required = true, .max = INFINITY,
     .help = "the most that a particle may have"},
    {0},
};

SR_KERNEL(add, (const void *settings, const sr_motion *motion, sr_force_sum *total), (settings, motion, total))
{
    const int lanes = motion->block.lanes;
    sr_lanes speed;
    sr_eval(settings, &motion->block, &speed);
    /* A weaker limit is a higher one. */
    for (int i = 0, weighted = total->weighted; weighted && i < lanes; i++)
        speed[i] = total->weight[i] > 0 ? speed[i] / total->weight[i] : INFINITY;
    for (int i = 0, first = !total->has_top_speed; first && i < lanes; i++)
        total->top_speed[i] = INFINITY;
    total->has_top_speed = true;
    for (int i = 0; i < lanes; i++)
        total->top_speed[i] = sr_min(speed[i], total->top_speed[i]);
}

const sr_force_kind sr_force_limit = {
    {"limit", "a speed limit", keys, sizeof(sr_value)}, add, SR_READS_VECTOR(SR_IN_VELOCITY)};
