/* Each firing of a scene's own cues, for the page's timeline and plan. */
#pragma once

#include "base/json.h"
#include "load/compiled.h"

json_t *sr_cues_json(const sr_scene *scene, sr_arena *arena);
