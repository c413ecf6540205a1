#include "sim/force/force.h"

typedef struct {
    sr_value rate, quadratic;
} drag;

static const sr_key keys[] = {
    {"rate", SR_NUMBER, offsetof(drag, rate), SR_EACH_TICK, .unit = "1/s", .max = 10000,
     .help = "speed falls to 37% in 1 / rate seconds. 1 if neither key is given"},
    {"quadratic", SR_NUMBER, offsetof(drag, quadratic), SR_EACH_TICK, .unit = "1/m", .max = 10000,
     .help = "slows by this times the speed squared, as air does to anything fast"},
    {0},
};

static void prepare(void *settings, bool dragged)
{
    (void)dragged;
    drag *self = settings;
    if (!self->rate.width && !self->quadratic.width)
        self->rate = sr_constant_value(1);
}

static void add(const void *settings, const sr_motion *motion, sr_force_sum *total)
{
    const drag *self = settings;
    sr_add_drag(&self->rate, &self->quadratic, motion, total);
}

const sr_force_kind sr_force_drag = {
    {"drag", "slowing toward the speed of the air", keys, sizeof(drag)}, add, .drags = true, .prepare = prepare};
