#include "sim/force/force.h"

typedef struct {
    sr_value strength, axis;
} across;

static const sr_key keys[] = {
    {"strength", SR_NUMBER, offsetof(across, strength), SR_EACH_TICK, .unit = "m/s^2", .preset = "1",
     .pixel_preset = "100",
     .help = "the path's radius is speed^2 / strength; anticlockwise when the axis points at the viewer"},
    {"axis", SR_VECTOR, offsetof(across, axis), SR_EACH_TICK, .preset = "[0, 0, 1]", .help = "to turn about"},
    {0},
};

SR_KERNEL(add, (const void *settings, const sr_motion *motion, sr_force_sum *total), (settings, motion, total))
{
    const across *self = settings;
    const sr_block block = motion->block;
    const float *seconds = motion->seconds;
    sr_lanes strength, axis[3];
    sr_force_strength(&self->strength, motion, total, &strength);
    sr_eval(&self->axis, &motion->block, axis);
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        const sr_vec velocity = SR_INPUT_LANE(&block, SR_IN_VELOCITY, i);
        /* The axis's length cancels. */
        const float circling = sr_length(sr_cross(SR_LANE(axis, i), velocity));
        const sr_vec spin = sr_scale(SR_LANE(axis, i), circling > 1e-6f ? strength[i] / circling : 0);
        SR_ACCELERATE(total, i, sr_boris_rotation(velocity, spin, seconds[i]));
    }
}

const sr_force_kind sr_force_across = {
    {"across", "a sideways push, which bends the path and keeps the speed", keys, sizeof(across)},
    add,
    SR_READS_VECTOR(SR_IN_VELOCITY)};
