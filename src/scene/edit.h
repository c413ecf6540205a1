/* --set: changes to a tree before it is validated. */
#pragma once

#include "scene/node.h"

/* Applies "KEY=VALUE". KEY is the name of a param, or else a dotted path in which numbers index lists. A key of type
 * text will take VALUE as typed, less the quotes if it is one quoted string; or `cell`, unless that is NULL, just as it
 * is. */
bool sr_tree_set(sr_arena *arena, sr_node *root, const char *assignment, const char *cell, sr_error *error);
