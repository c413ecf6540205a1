/* Meshes whose vertices lie in rows and columns. */
#pragma once

#include "asset/mesh/mesh.h"
#include "base/vector.h"

/* Joins rows of vertices into triangles that face up when columns run along +x and rows along +z. */
const sr_mesh *sr_grid_mesh(sr_arena *arena, const sr_vertex *vertices, int columns, int rows, int sheets);

static inline sr_vertex sr_vertex_at(sr_vec position, sr_vec normal, float u, float v)
{
    return (sr_vertex){{position.x, position.y, position.z}, {normal.x, normal.y, normal.z}, {u, v}, {1, 1, 1, 1}};
}
