#include "sim/force/force.h"

static const sr_key keys[] = {
    {"strength", SR_NUMBER, 0, SR_EACH_TICK, .unit = "m/s^2", .preset = "1", .pixel_preset = "100",
     .help = "outward; negative pulls back"},
    {0},
};

SR_KERNEL(add, (const void *settings, const sr_motion *motion, sr_force_sum *total), (settings, motion, total))
{
    const sr_block block = motion->block;
    sr_lanes strength;
    sr_force_strength(settings, motion, total, &strength);
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        const sr_vec away = sr_sub(SR_INPUT_LANE(&block, SR_IN_POSITION, i), SR_INPUT_LANE(&block, SR_IN_EMITTER, i));
        SR_ACCELERATE(total, i, sr_scale(sr_normalize(away), strength[i]));
    }
}

const sr_force_kind sr_force_radial = {
    {"radial", "a push away from where the emitter was at the particle's birth", keys, sizeof(sr_value)},
    add,
    SR_READS_VECTOR(SR_IN_POSITION) | SR_READS_VECTOR(SR_IN_EMITTER)};
