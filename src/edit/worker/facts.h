/* What the page is told of a scene, in the shapes that composer/src/api.ts gives. */
#pragma once

#include "base/json.h"
#include "load/compiled.h"

/* `text` is what the scene was loaded from. */
json_t *sr_facts_json(const sr_scene *scene, sr_bytes text, sr_arena *arena);
