/* Places inside a mesh. It is cut into columns along z, each filled exactly where its middle is inside. */
#pragma once

#include "sim/shape/surface.h"

typedef struct {
    const sr_mesh *mesh;
    const struct sr_rod *rods;
    sr_shares shares;
} sr_volume;

bool sr_volume_measure(sr_volume *volume, const sr_mesh *mesh, sr_arena *arena, sr_where where, sr_error *error);

/* Sets the positions, in the mesh's own coordinates. Each spot is on the nearer of the walls behind and before it. */
void sr_volume_pick(const sr_volume *volume, const sr_block *block, sr_places *places, sr_mesh_point *spots);
