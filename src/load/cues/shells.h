/* The firework shells that a scene fires. */
#pragma once

#include "load/facts.h"

typedef struct {
    const char *name, *phrase; /* the phrase is NULL unless a cue's `shell` gave one */
    double lifts, breaks;      /* in the clip's time */
    float position[3];         /* of its mortar */
} sr_shell;

/* Every instance of a scene that has `breaks_at`, in the order that they lift. */
const sr_shell *sr_scene_shells(const sr_scene *scene, sr_arena *arena, size_t *count);
