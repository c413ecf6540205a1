/* Points inside a mesh. It is cut into columns along z, each filled exactly where its middle is inside. */
#pragma once

#include "sim/shape/surface.h"

typedef struct {
    const sr_mesh *mesh;
    const struct sr_inside_span *spans;
    sr_distribution distribution;
} sr_volume;

bool sr_volume_measure(sr_volume *volume, const sr_mesh *mesh, sr_arena *arena, sr_where where, sr_error *error);

/* Sets the positions, in the mesh's own coordinates. Each hit is on the nearer of the surfaces behind and before it. */
void sr_volume_sample(const sr_volume *volume, const sr_block *block, sr_shape_points *points, sr_mesh_point *hits);
