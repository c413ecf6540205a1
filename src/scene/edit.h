/* --set: changes to a tree before it is validated. */
#pragma once

#include "scene/node.h"

/* Applies "KEY=VALUE". KEY is the name of a param, or else a dotted path in which numbers index lists. */
bool sr_tree_set(sr_arena *arena, sr_node *root, const char *assignment, sr_error *error);
