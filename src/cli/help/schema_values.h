#pragma once

#include "cli/help/schema_parts.h"

/* The definitions of the value language in JSON Schema: a map from "number", "vector" and so on to each one's schema.
 */
sr_node *sr_schema_values(sr_arena *arena);
