#include "sim/force/force.h"

static const sr_key keys[] = {
    {"acceleration", SR_VECTOR, 0, SR_EACH_TICK, .unit = "m/s^2", .preset = "[0, -9.81, 0]", .pixel_preset = "[0, 981]",
     .help = "its direction and strength"},
    {0},
};

static const sr_key free_keys[] = {
    {"by", SR_VECTOR, 0, SR_EACH_TICK, .unit = "m/s^2", .required = true,
     .help = "a vector, or an expression such as -4 * position"},
    {0},
};

SR_KERNEL(add, (const void *settings, const sr_motion *motion, sr_force_sum *total), (settings, motion, total))
{
    sr_lanes acceleration[3];
    sr_force_strength(settings, motion, total, acceleration);
    for (int i = 0, lanes = motion->block.lanes; i < lanes; i++)
        SR_ACCELERATE(total, i, SR_LANE(acceleration, i));
}

const sr_force_kind sr_force_gravity = {{"gravity", "a pull in one direction", keys, sizeof(sr_value)}, add};
const sr_force_kind sr_force_accelerate = {
    {"accelerate", "any acceleration, as an expression", free_keys, sizeof(sr_value)}, add};
const sr_force_kind sr_force_acceleration = {
    {"acceleration", "another name for accelerate", free_keys, sizeof(sr_value)}, add};
