#include "asset/mesh/mesh.h"

#include "base/maths.h"

sr_mesh *sr_mesh_new(sr_arena *arena, const sr_vertex *vertices, size_t vertex_count, const uint32_t (*triangles)[3],
                     size_t triangle_count)
{
    sr_mesh_part part = SR_WHITE_PART;
    part.count = triangle_count;
    sr_mesh *mesh = sr_arena_alloc(arena, 1, sizeof *mesh);
    *mesh = (sr_mesh){vertices, triangles, sr_arena_copy(arena, &part, sizeof part), vertex_count, triangle_count, 1};
    for (size_t i = 0; i < vertex_count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const float at = vertices[i].position[axis];
            mesh->low[axis] = i ? sr_min(at, mesh->low[axis]) : at;
            mesh->high[axis] = i ? sr_max(at, mesh->high[axis]) : at;
        }
    return mesh;
}
