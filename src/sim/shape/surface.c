#include "sim/shape/surface.h"

bool sr_surface_measure(sr_surface *surface, const sr_mesh *mesh, sr_vec scale, sr_arena *arena)
{
    double *starts = sr_arena_alloc(arena, mesh->triangle_count + 1, sizeof *starts);
    uint32_t *triangles = sr_arena_alloc(arena, mesh->triangle_count, sizeof *triangles), count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        sr_vec corner[3];
        for (int k = 0; k < 3; k++)
            corner[k] = sr_mul(sr_vec_of(mesh->vertices[mesh->triangles[i][k]].position), scale);
        const sr_vec n = sr_cross(sr_sub(corner[1], corner[0]), sr_sub(corner[2], corner[0]));
        const double end = starts[count] + sqrt((double)n.x * n.x + (double)n.y * n.y + (double)n.z * n.z);
        if (end > starts[count] && isfinite(end)) {
            triangles[count++] = i;
            starts[count] = end;
        }
    }
    *surface = (sr_surface){mesh, triangles, {starts, count}};
    return count > 0;
}

void sr_surface_pick(const sr_surface *surface, const sr_block *block, const sr_places *places, sr_mesh_point *spots)
{
    sr_picks picks;
    sr_shares_pick(&surface->shares, block, places, false, &picks);
    for (int i = 0; i < block->lanes; i++) {
        const float reach = sqrtf((float)picks.within[i]), across = places->draw[1][i];
        spots[i] = (sr_mesh_point){surface->triangles[picks.piece[i]], reach * (1 - across), reach * across};
    }
}
