/* A scene's lights as written: its `lights`, and each emitter's `light`. */
#pragma once

#include "sim/effect.h"

/* What lights and shining particles have in common. For particles, all but the intensity may be left out. */
typedef struct {
    sr_value intensity, color, reach, radius;
} sr_shine;

typedef struct {
    sr_shine shine;
    sr_value point, sun, ambient; /* one of them has a width */
    bool on;
} sr_light;

extern const sr_key sr_light_keys[], sr_shine_keys[];

/* Checks a light that was bound from `node`. */
bool sr_light_check(const sr_light *light, const sr_node *node, sr_error *error);

static inline bool sr_shines(const sr_shine *shine)
{
    return shine->intensity.high[0] > 0;
}

/* One showing of a light. */
typedef struct {
    const sr_light *light;
    const sr_performance *performance;
    uint32_t key;
    double begin, end; /* in scene time */
} sr_fixture;

typedef struct {
    bool lit;                   /* it has a light or a shining emitter, even if none is on */
    const sr_fixture *fixtures; /* the scene's own come first */
    size_t fixture_count;
    const sr_shine **shines; /* by emitter's rank */
} sr_rig;
