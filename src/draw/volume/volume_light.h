/* The light that reaches each part of a volume, and the shadows that it casts. */
#pragma once

#include "draw/light/lighting.h"
#include "draw/volume/volume.h"

/* Finds how deep each of the first few lamps reaches into them, and adds them to the lighting's `shadows`. */
void sr_volumes_cast(const sr_volumes *volumes, const sr_lighting *lighting, sr_shadow *shadows, sr_pool *pool);

/* Once all shadows are cast. The lighting holds no fires: each volume takes its own from within, and the others' from
 * afar. */
void sr_volumes_light(const sr_volumes *volumes, const sr_lighting *lighting, bool six_way, sr_pool *pool);

/* A headlight would show smoke with no shape, so a scene with no lights has these for it. */
sr_lighting sr_volume_default_lighting(const sr_view *view);
