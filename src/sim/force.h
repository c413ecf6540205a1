/* What moves particles. A force is one file in force/ and one row in force.c. */
#pragma once

#include "base/vector.h"
#include "scene/keys.h"
#include "sim/columns.h"

/* Over one step, dv/dt = acceleration - drag * v. Both are held constant, and that is integrated exactly. */
typedef struct {
    sr_lanes acceleration[3];
    sr_lanes drag;
} sr_push;

/* Particles halfway through a step, except for their velocity, which is that at its start. */
typedef struct {
    sr_block block;
    const float *seconds; /* the step's length: less than a tick for a newborn, 0 for the dead and unborn */
} sr_motion;

typedef struct {
    sr_kind kind;
    void (*add)(const void *settings, const sr_motion *motion, sr_push *push);
    sr_inputs reads; /* beyond what its keys read */
    bool drags;
} sr_force_kind;

extern const sr_force_kind sr_force_gravity, sr_force_drag, sr_force_radial, sr_force_tangential, sr_force_turbulence;
extern const sr_kind *const sr_forces[];

/* What every force takes beside its own keys. */
typedef struct {
    char nothing;
} sr_force_limits;
extern const sr_key sr_force_limit_keys[];

/* Finishes a list of sr_chosen, and says what it reads each tick and whether any of it drags. */
bool sr_forces_prepare(sr_items *forces, sr_inputs *reads, bool *drags, sr_error *error);

/* Holds velocities, after a step, to any speed limit in the list. */
void sr_forces_limit(const sr_items *forces, const sr_motion *motion, sr_lanes *velocity);

/* Sums a list of sr_chosen. */
void sr_forces_sum(const sr_items *forces, const sr_motion *motion, sr_push *push);

#define SR_INPUT_LANE(block, first, i) SR_LANE((block)->input + (first), i)
#define SR_PUSH_LANE(push, i, ...) \
    SR_SET_LANE((push)->acceleration, i, sr_add(SR_LANE((push)->acceleration, i), __VA_ARGS__))
