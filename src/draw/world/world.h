/* All of a scene that lies behind its particles. */
#pragma once

#include "draw/world/atmosphere.h"
#include "draw/world/prop.h"

/* One showing of an object. */
typedef struct {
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
