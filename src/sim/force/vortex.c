#include "sim/force/force.h"

typedef struct {
    sr_value speed, radius, position, axis, pull, lift, drag;
} vortex;

static const sr_key keys[] = {
    {"speed", SR_NUMBER, offsetof(vortex, speed), SR_EACH_TICK, .unit = "m/s", .preset = "2", .pixel_preset = "300",
     .help = "of the air at `radius`; anticlockwise when the axis points at the viewer"},
    {"radius", SR_NUMBER, offsetof(vortex, radius), SR_EACH_TICK, .unit = "m", .preset = "1", .pixel_preset = "150",
     .min = 1e-6, .max = 1e9,
     .help = "where the air is fastest. The eye turns as one, and far out the speed falls as 1 / distance"},
    {"position", SR_VECTOR, offsetof(vortex, position), SR_EACH_TICK, .unit = "m", .preset = "[0, 0, 0]",
     .help = "a point on the axis"},
    {"axis", SR_VECTOR, offsetof(vortex, axis), SR_EACH_TICK, .preset = "[0, 1, 0]", .pixel_preset = "[0, 0, 1]",
     .help = "to circle"},
    {"pull", SR_NUMBER, offsetof(vortex, pull), SR_EACH_TICK, .unit = "m/s", .preset = "0",
     .help = "the air's speed toward the axis at `radius`"},
    {"lift", SR_NUMBER, offsetof(vortex, lift), SR_EACH_TICK, .unit = "m/s", .preset = "0",
     .help = "its speed along the axis in the eye; half that at `radius`"},
    {"drag", SR_NUMBER, offsetof(vortex, drag), SR_EACH_TICK, .unit = "1/s", .max = 10000,
     .help = "how quickly particles take up its motion: 4 unless the emitter has a drag force"},
    {0},
};

static void prepare(void *settings, bool dragged)
{
    vortex *self = settings;
    if (!self->drag.width && !dragged)
        self->drag = sr_constant_value(4);
}

SR_KERNEL(add, (const void *settings, const sr_motion *motion, sr_force_sum *total), (settings, motion, total))
{
    const vortex *self = settings;
    const sr_block block = motion->block;
    const float *seconds = motion->seconds;
    sr_lanes speed, radius, position[3], axis[3], pull, lift, air[3];
    sr_force_strength(&self->speed, motion, total, &speed);
    sr_force_strength(&self->pull, motion, total, &pull);
    sr_force_strength(&self->lift, motion, total, &lift);
    sr_eval(&self->radius, &motion->block, &radius);
    sr_eval(&self->position, &motion->block, position);
    sr_eval(&self->axis, &motion->block, axis);
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        const sr_vec up = sr_normalize(SR_LANE(axis, i));
        const sr_vec away = sr_sub(SR_INPUT_LANE(&block, SR_IN_POSITION, i), SR_LANE(position, i));
        const sr_vec out = sr_madd(away, up, -sr_dot(away, up));
        const float profile = 2 * radius[i] / (radius[i] * radius[i] + sr_dot(out, out));
        const sr_vec spin = sr_scale(up, speed[i] * profile);
        /* A turning velocity's mean over a step is a little shorter than it. Without this, orbits creep outward. */
        const float turn = speed[i] * profile * seconds[i] / 2;
        const sr_vec around = sr_scale(sr_cross(spin, out), 1 / (1 + turn * turn));
        SR_SET_LANE(air, i, sr_madd(sr_madd(around, out, -pull[i] * profile), up, lift[i] * profile * radius[i] / 2));
        /* The low pressure that keeps air on its circle keeps particles there too. Drag alone would fling them out. */
        SR_ACCELERATE(total, i, sr_boris_rotation(SR_INPUT_LANE(&block, SR_IN_VELOCITY, i), spin, seconds[i]));
    }
    sr_add_air((const sr_lanes *)air, block.lanes, total);
    sr_add_drag(&self->drag, NULL, motion, total);
}

const sr_force_kind sr_force_vortex = {{"vortex", "air that whirls about an axis", keys, sizeof(vortex)},
                                       add,
                                       SR_READS_VECTOR(SR_IN_POSITION) | SR_READS_VECTOR(SR_IN_VELOCITY),
                                       true,
                                       prepare};
