#include "sim/force/force.h"

#include "sim/gas/gas_state.h"

/* Enough that sparks follow a fire's swirls, and still fly out of the tightest. */
#define USUAL_DRAG 20

static const sr_key keys[] = {
    {"gas", SR_TEXT, offsetof(sr_flow, name), .refers = "gases",
     .help = "its name, which the scene's only gas can do without"},
    {"drag", SR_NUMBER, offsetof(sr_flow, drag), SR_EACH_TICK, .unit = "1/s", .max = 10000,
     .help = "how quickly particles take up its motion: 20 unless the emitter has a drag force"},
    {0},
};

static void prepare(void *settings, bool dragged)
{
    sr_flow *self = settings;
    if (!self->drag.width && !dragged)
        self->drag = sr_constant_value(USUAL_DRAG);
}

static void add(const void *settings, const sr_motion *motion, sr_force_sum *total)
{
    const sr_flow *self = settings;
    _Alignas(64) sr_lanes velocity[3];
    sr_gas_state_velocity(&motion->gases[self->gas], &motion->block, total->weighted ? total->weight : NULL, velocity);
    sr_add_air((const sr_lanes *)velocity, motion->block.lanes, total);
    sr_add_drag(&self->drag, NULL, motion, total);
}

const sr_force_kind sr_force_flow = {{"flow", "a gas, which drag pulls particles along with", keys, sizeof(sr_flow)},
                                     add,
                                     SR_READS_VECTOR(SR_IN_POSITION),
                                     .drags = true,
                                     .prepare = prepare};
