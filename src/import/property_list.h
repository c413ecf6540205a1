/* Apple's property lists, XML or binary, read one level deep. libplist would expand every level, and a small file of
 * shared arrays expands without bound. */
#pragma once

#include "scene/node.h"

bool sr_property_list_recognised(sr_bytes bytes);

/* The top dictionary as a map. Numbers, booleans (1 or 0) and strings are scalars, data is a scalar in base64, and an
 * array or a dictionary is an empty list. */
sr_node *sr_property_list_read(sr_arena *arena, sr_bytes bytes, const char *file, sr_error *error);
