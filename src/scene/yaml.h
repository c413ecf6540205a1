/* YAML, and so JSON, into a document tree. */
#pragma once

#include "scene/node.h"

enum {
    SR_MAX_SCENE_BYTES = 16 << 20,
    SR_MAX_SCENE_DEPTH = 64,
    SR_MAX_SCENE_ANCHORS = 50000,
    SR_MAX_SCENE_NODES = 1000000, /* with aliases expanded */
    SR_MAX_SCENE_TEXT = 64 << 20, /* likewise */
};

/* `file` is named in messages and is what paths are relative to. Aliases are expanded into copies. */
sr_node *sr_yaml_read(sr_arena *arena, sr_bytes text, const char *file, sr_error *error);

/* One value as typed on a command line or in a key table: "[0, 1, 0]", "{disc: {radius: 2}}", or bare text such as
 * "#f00" or "t > 1 ? 2 : 3", which needs no quotes here. Every node is placed at `where`, and its paths are
 * relative to the working folder. */
sr_node *sr_yaml_value(sr_arena *arena, const char *text, sr_where where, sr_error *error);
