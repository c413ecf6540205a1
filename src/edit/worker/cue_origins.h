/* Leads from a scene's instances back to the cues that its text holds. */
#pragma once

#include "load/compiled.h"
#include "load/document.h"

/* For each of the top document's `cues`: its index in the text's own `cues`, or among a sheet's; -1 if it is
 * inherited. The rows of a `csv`, the parts of a shell and the shots of an `on` all share their cue's index. */
const int *sr_cue_indices(const sr_scene *scene, sr_arena *arena);

/* The top document's cue that made an instance, or NULL if that is the scene itself or another effect's cue made it. */
static inline const sr_cue *sr_own_cue(const sr_scene *scene, const sr_effect_instance *instance)
{
    const uintptr_t offset = (uintptr_t)instance->cue - (uintptr_t)scene->top->cues;
    return instance->cue && offset < scene->top->cue_count * sizeof(sr_cue) ? instance->cue : NULL;
}
