/* A document tree as YAML, laid out for a person to edit. */
#pragma once

#include "scene/node.h"

/* sr_yaml_read makes the same tree of the text, which the arena owns. Embedded files are not written. */
bool sr_yaml_write(sr_arena *arena, const sr_node *root, sr_bytes *text, sr_error *error);
