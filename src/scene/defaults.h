/* Shortens a tree by what its key tables would supply anyway. */
#pragma once

#include "scene/keys.h"

/* Removes, however deep, each key below `node` whose value is its default. `key` is the one that `node` is the value
 * of, and the tree must be one that binds. */
void sr_drop_defaults(sr_arena *arena, const sr_key *key, sr_node *node);
