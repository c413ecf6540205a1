/* Lists of points, as polygons and paths are written. */
#pragma once

#include "asset/mesh/mesh.h"
#include "scene/keys.h"

typedef enum { SR_NONZERO, SR_EVENODD } sr_winding_rule;
extern const char *const sr_winding_rules[];

/* These read an SR_RAW key into its scope's arena, and fail with NULL. There are `from.node->count` points. */
const sr_vec *sr_read_path(sr_scoped from, sr_error *error);
const sr_vec *sr_read_polygon(sr_scoped from, sr_error *error);

/* The triangles that fill such a polygon. */
const sr_mesh *sr_fill_polygon(sr_scoped from, sr_winding_rule rule, sr_where where, sr_error *error);
