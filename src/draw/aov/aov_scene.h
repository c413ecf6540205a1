/* A pass is the same moment drawn again, as a scene whose colours are the pass's values. */
#pragma once

#include "draw/light/lighting.h"

sr_draw_scene sr_aov_scene(sr_arena *arena, sr_draw_scene scene, sr_aov aov);

/* None, except in a six-way map: there each channel has a sun of its own colour. */
sr_lighting sr_aov_lighting(const sr_shot *shot);
