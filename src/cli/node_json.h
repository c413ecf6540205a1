/* A document tree as JSON. */
#pragma once

#include "base/json.h"
#include "scene/node.h"

/* A scalar is a number or a boolean if JSON would read it as one, and otherwise a string. */
json_t *sr_node_json(const sr_node *node);
