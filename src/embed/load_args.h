/* All that a player's scene is loaded from, copied from the caller so that it can be loaded again. */
#pragma once

#include "load/scene.h"

typedef struct {
    sr_arena *arena; /* owns the texts of a copy */
    const char *source;
    sr_scene_options options;
} sr_load_args;

/* A copy that owns its texts. `assignment`, unless NULL, comes last among its sets, in place of any of that key. */
sr_load_args sr_load_args_copy(const sr_load_args *args, const char *assignment);
