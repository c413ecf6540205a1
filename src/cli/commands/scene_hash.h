/* The hash by which an output names its scene. Files keep it, so what is hashed never changes: the tree as one line of
 * JSON, with each number spelt as it was typed. A JSON library would spell them anew, and as a text to draw, 1.50 is
 * not 1.5. */
#pragma once

#include "scene/node.h"

/* SHA-256, in hexadecimal. */
const char *sr_scene_hash(sr_arena *arena, const sr_node *tree);
