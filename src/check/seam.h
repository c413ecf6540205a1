/* Whether a clip jumps when it is played over again. */
#pragma once

#include "load/scene.h"
#include "render/context.h"

/* Sets `seam` to its cause, from the arena, or to NULL if there is none. */
bool sr_seam_find(sr_arena *arena, const sr_scene *scene, sr_render_context *render_context, const char **seam,
                  sr_error *error);
