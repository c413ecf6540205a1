/* Where a frame's camera is, and the things that can be dragged in it. */
#pragma once

#include "base/json.h"
#include "load/compiled.h"

json_t *sr_view_json(const sr_scene *scene, double clip_seconds);
/* `cue_indices` is from sr_cue_indices. */
json_t *sr_handles_json(const sr_scene *scene, const int *cue_indices, double clip_seconds);
