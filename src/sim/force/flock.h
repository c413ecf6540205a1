/* The settings of `flock`. The steering itself is worked out before each tick, in sim/neighbour/steering.c. */
#pragma once

#include "sim/world/collide.h"

/* An entry of `with`. */
typedef struct {
    sr_scoped name;
    sr_value follow, flee;
    double radius;
    const sr_emitter *emitter; /* from sr_effect_resolve */
} sr_flock_other;

typedef struct {
    sr_collider collider; /* of which only `with` and `radius` are keys */
    sr_value ahead, strength;
} sr_flock_avoidance;

typedef struct {
    double radius, spacing;
    sr_value separation, alignment, cohesion, speed;
    sr_items with;
    sr_flock_avoidance avoid;
    int rank; /* among its emitter's flocks */
} sr_flock;
