#include "sim/force/force.h"

static const sr_key keys[] = {
    {"strength", SR_NUMBER, 0, SR_EACH_TICK, .unit = "m/s^2", .preset = "1", .pixel_preset = "100",
     .help = "speeds up; negative brakes to a stop"},
    {0},
};

SR_KERNEL(add, (const void *settings, const sr_motion *motion, sr_force_sum *total), (settings, motion, total))
{
    const sr_block block = motion->block;
    const float *seconds = motion->seconds;
    sr_lanes strength;
    sr_force_strength(settings, motion, total, &strength);
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        const sr_vec velocity = SR_INPUT_LANE(&block, SR_IN_VELOCITY, i);
        const float speed = sr_length(velocity), gain = sr_max(strength[i] / speed, -1 / sr_max(seconds[i], 1e-9f));
        /* What rounding leaves of a stopped particle's velocity is no direction. */
        SR_ACCELERATE(total, i, sr_scale(velocity, speed > 1e-6f ? gain : 0));
    }
}

const sr_force_kind sr_force_along = {
    {"along", "a push the way the particle is going", keys, sizeof(sr_value)}, add, SR_READS_VECTOR(SR_IN_VELOCITY)};
