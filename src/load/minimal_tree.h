/* A scene's tree without what goes without saying. */
#pragma once

#include "load/facts.h"

/* An imported scene's tree, with its version, less its defaults and what it inherits. It borrows the scene. */
sr_node *sr_scene_minimal_tree(const sr_scene *scene, sr_arena *arena);
