/* What moves particles. A force is one file here and one row in force.c. */
#pragma once

#include "scene/keys.h"

typedef struct {
    sr_value radius, position;
    int curve;
} sr_falloff;

typedef struct {
    sr_value box, sphere, position, rotation, soft;
    int side;
} sr_force_region;

/* Where a force acts, and how strongly: the `falloff` and `region` that every force takes. */
typedef struct {
    sr_falloff falloff;
    sr_force_region region;
    bool limited; /* by either */
} sr_force_mask;

extern const sr_key sr_force_mask_keys[];

/* `centre` is the force's own `position`, or NULL. */
bool sr_force_mask_prepare(sr_force_mask *mask, const sr_value *centre, sr_where where, sr_inputs *reads,
                           sr_error *error);

/* From 0 to 1 for each lane. */
void sr_force_mask_eval(const sr_force_mask *mask, const sr_block *block, float *weight);

/* Over one step, dv/dt = acceleration - drag * v. Both are held constant, and that is integrated exactly. */
typedef struct {
    sr_lanes acceleration[3];
    sr_lanes drag;

    /* For forces alone. sr_forces_add_up folds these into the above; each is valid only if its flag is set. */
    sr_lanes weight; /* of the force at work, from its falloff and region */
    sr_lanes air[3]; /* the velocity that all drag pulls toward */
    sr_lanes quadratic, top_speed;
    bool weighted, has_air, has_quadratic, has_top_speed;
} sr_force_sum;

/* Particles halfway through a step, except for their velocity, which is that at its start. Forces that depend on
 * velocity give their mean over the step; with `seconds` all 0, they give their value at that instant. */
typedef struct {
    sr_block block;
    const float *seconds;             /* the step's length: less than a tick for a newborn, 0 for the dead and unborn */
    const struct sr_gas_state *gases; /* of their instance */
    const sr_lanes *steering;         /* their SR_STEERING columns, if they flock */
} sr_motion;

/* The settings of `flow`. */
typedef struct {
    const char *name;
    sr_value drag;
    size_t gas; /* its index, from sr_gases_link */
} sr_flow;

/* The settings of `separate`. */
typedef struct {
    sr_value radius, friction;
    int64_t substeps;
} sr_separate;

typedef struct {
    sr_kind kind;
    void (*add)(const void *settings, const sr_motion *motion, sr_force_sum *total);
    sr_inputs reads; /* beyond what its keys read */
    bool drags;
    /* May be NULL. `dragged`: the list has a `drag` that acts everywhere. */
    void (*prepare)(void *settings, bool dragged);
} sr_force_kind;

extern const sr_force_kind sr_force_gravity, sr_force_accelerate, sr_force_acceleration, sr_force_drag, sr_force_wind,
    sr_force_radial, sr_force_tangential, sr_force_along, sr_force_across, sr_force_turbulence, sr_force_vortex,
    sr_force_attract, sr_force_repel, sr_force_flutter, sr_force_limit, sr_force_flow, sr_force_flock,
    sr_force_separate;
extern const sr_kind *const sr_forces[];

/* Finishes a list of sr_chosen, and says what it reads each tick and whether any of it drags. */
bool sr_forces_prepare(sr_items *forces, sr_inputs *reads, bool *drags, sr_error *error);

/* Holds velocities, after a step, to any speed limit in the list. */
void sr_forces_limit(const sr_items *forces, const sr_motion *motion, sr_lanes *velocity);

/* Sums a list of sr_chosen. */
void sr_forces_add_up(const sr_items *forces, const sr_motion *motion, sr_force_sum *total);

/* Evaluates a value that a force is in proportion to, times the force's weight. */
void sr_force_strength(const sr_value *value, const sr_motion *motion, const sr_force_sum *total, sr_lanes *out);
/* Either value may have been left out, and `quadratic` may be NULL. */
void sr_add_drag(const sr_value *rate, const sr_value *quadratic, const sr_motion *motion, sr_force_sum *total);
void sr_add_air(const sr_lanes *velocity, int lanes, sr_force_sum *total);

/* The mean acceleration that turns a velocity at `spin` radians a second for a step. This is Boris's rotation: the
 * speed and the radius of the path are exact for a step of any length. */
SR_INLINE sr_vec sr_boris_rotation(sr_vec velocity, sr_vec spin, float seconds)
{
    const float half = seconds / 2;
    const sr_vec sideways = sr_cross(spin, velocity);
    return sr_scale(sr_madd(sideways, sr_cross(spin, sideways), half), 1 / (1 + sr_dot(spin, spin) * half * half));
}

#define SR_ACCELERATE(total, i, ...) \
    SR_SET_LANE((total)->acceleration, i, sr_add(SR_LANE((total)->acceleration, i), __VA_ARGS__))
