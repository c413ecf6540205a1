/* All of a scene that lies behind its particles. */
#pragma once

#include "draw/view/scene.h"
#include "draw/world/prop.h"

typedef struct {
    sr_value top, horizon, bottom, height;
} sr_sky;

typedef struct {
    sr_value density, color, height, level;
} sr_fog;

/* One instance of an object. */
typedef struct sr_placement {
    const sr_prop *prop;
    const sr_effect_instance *instance;
    double begin, end; /* in scene time */
} sr_placement;

struct sr_world {
    sr_sky sky;
    sr_fog fog;
    bool bare; /* the sky and the scenery are left out */
    const sr_placement *placements;
    size_t placement_count;
};
