#include "sim/force/force.h"

typedef struct {
    sr_value velocity, drag;
} wind;

static const sr_key keys[] = {
    {"velocity", SR_VECTOR, offsetof(wind, velocity), SR_EACH_TICK, .unit = "m/s", .preset = "[1, 0, 0]",
     .pixel_preset = "[100, 0]", .help = "of the air"},
    {"drag", SR_NUMBER, offsetof(wind, drag), SR_EACH_TICK, .unit = "1/s", .max = 10000,
     .help = "how quickly particles take it up: 1 unless the emitter has a drag force"},
    {0},
};

static void prepare(void *settings, bool dragged)
{
    wind *self = settings;
    if (!self->drag.width && !dragged)
        self->drag = sr_constant_value(1);
}

static void add(const void *settings, const sr_motion *motion, sr_force_sum *total)
{
    const wind *self = settings;
    _Alignas(64) sr_lanes velocity[3];
    sr_force_strength(&self->velocity, motion, total, velocity);
    sr_add_air((const sr_lanes *)velocity, motion->block.lanes, total);
    sr_add_drag(&self->drag, NULL, motion, total);
}

const sr_force_kind sr_force_wind = {{"wind", "moving air, which drag pulls particles along with", keys, sizeof(wind)},
                                     add,
                                     .drags = true,
                                     .prepare = prepare};
