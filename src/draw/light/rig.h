/* A scene's lights as written: its `lights`, and each emitter's `light`. */
#pragma once

#include "sim/effect.h"

/* What lights and shining particles have in common. For particles, all but the intensity may be left out. */
typedef struct {
    sr_value intensity, color, reach, radius;
} sr_emission;

typedef struct {
    sr_emission emission;
    sr_value point, sun, ambient; /* one of them has a width */
    int64_t softness;
    bool on, shadow;
} sr_light;

extern const sr_key sr_light_keys[], sr_emission_keys[];

/* Checks a light that was bound from `node`. */
bool sr_light_check(const sr_light *light, const sr_node *node, sr_error *error);

static inline bool sr_emits_light(const sr_emission *emission)
{
    return emission->intensity.high[0] > 0;
}

/* One instance of a light. */
typedef struct {
    const sr_light *light;
    const sr_effect_instance *instance;
    uint32_t key;
    double begin, end; /* in scene time */
} sr_light_instance;

typedef struct {
    bool lit;                                 /* it has a light or a shining emitter, even if none is on */
    bool shadowed;                            /* a light has `shadow` */
    const sr_light_instance *light_instances; /* the scene's own come first */
    size_t light_instance_count;
    const sr_emission **emissions; /* by emitter's rank */
} sr_rig;
