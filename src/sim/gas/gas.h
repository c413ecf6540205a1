/* A gas as its scene describes it. Immutable once prepared, and shared by every cue of its effect. */
#pragma once

#include "sim/effect.h"
#include "sim/gas/fluid.h"
#include "sim/world/object.h"

enum { SR_MAX_GASES = 16, SR_MAX_GAS_OBSTACLES = 255 };

typedef struct {
    const sr_object *object;
    const sr_mesh *mesh;
} sr_gas_obstacle;

typedef struct sr_gas {
    sr_value box, position;
    int64_t cells, detail;
    double steps;
    sr_value buoyancy, weight, swirl, disturbance, eddies, viscosity, burn, cooling, soot, expansion, fade;
    sr_items forces;
    sr_scoped collide;

    /* Worked out by sr_gas_prepare. */
    const char *name;
    sr_where where;
    size_t index;           /* in its effect */
    float up;               /* the y that heat rises toward */
    int stride;             /* ticks a step */
    double linger;          /* seconds from its last feeding until it is empty, at most */
    const sr_value **winds; /* those of its forces that are the same everywhere */
    size_t wind_count;
    sr_items acting; /* the rest */
    sr_gas_obstacle *obstacles;
    size_t obstacle_count;

    /* And by sr_gases_link. */
    bool fed, carries, smokes, tinted;
    sr_vec tint; /* of all its smoke, as light, unless it is `tinted` */
} sr_gas;

extern const sr_key sr_gas_keys[], sr_feed_keys[];

/* Finishes a gas that was bound from `from`, once its effect has its objects. */
bool sr_gas_prepare(sr_gas *gas, const sr_effect *effect, sr_scoped from, sr_error *error);
/* Finishes an emitter's `feed`, and finds the gases that it and the emitter's forces name. */
bool sr_gases_link(sr_emitter *emitter, const sr_effect *effect, sr_scoped from, sr_error *error);

/* Where a gas's cells lie in its effect's space. */
typedef struct {
    sr_fluid_shape shape;
    sr_vec corner;
    float cell;
} sr_gas_grid;

/* A `rough` one is only for finding where the gas goes. */
sr_gas_grid sr_gas_grid_of(const sr_gas *gas, bool rough);
