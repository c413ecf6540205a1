/* A scene's own cues as the rows of a cue sheet. */
#pragma once

#include "load/facts.h"

/* A map of `settings`, which is a list of maps, and `rows`, each a map from headings to cells, in order of time. A
 * row's `params` is a map too. It fails for a cue that no row can express, and `warning` tells what else is left out.
 */
sr_node *sr_scene_sheet(const sr_scene *scene, sr_arena *arena, const char **warning, sr_error *error);
