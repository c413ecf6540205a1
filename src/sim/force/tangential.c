#include "sim/force/force.h"

typedef struct {
    sr_value strength, axis;
} tangential;

static const sr_key keys[] = {
    {"strength", SR_NUMBER, offsetof(tangential, strength), SR_EACH_TICK, .unit = "m/s^2", .preset = "1",
     .pixel_preset = "100", .help = "anticlockwise when the axis points at the viewer"},
    {"axis", SR_VECTOR, offsetof(tangential, axis), SR_EACH_TICK, .preset = "[0, 0, 1]", .help = "to circle"},
    {0},
};

SR_KERNEL(add, (const void *settings, const sr_motion *motion, sr_force_sum *total), (settings, motion, total))
{
    const tangential *self = settings;
    const sr_block block = motion->block;
    sr_lanes strength, axis[3];
    sr_force_strength(&self->strength, motion, total, &strength);
    sr_eval(&self->axis, &motion->block, axis);
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        const sr_vec away = sr_sub(SR_INPUT_LANE(&block, SR_IN_POSITION, i), SR_INPUT_LANE(&block, SR_IN_EMITTER, i));
        SR_ACCELERATE(total, i, sr_scale(sr_normalize(sr_cross(SR_LANE(axis, i), away)), strength[i]));
    }
}

const sr_force_kind sr_force_tangential = {
    {"tangential", "a push around where the emitter was at the particle's birth", keys, sizeof(tangential)},
    add,
    SR_READS_VECTOR(SR_IN_POSITION) | SR_READS_VECTOR(SR_IN_EMITTER)};
