#include "sim/shape/surface.h"

bool sr_surface_measure(sr_surface *surface, const sr_mesh *mesh, sr_vec scale, sr_arena *arena)
{
    double *cdf = sr_arena_alloc(arena, mesh->triangle_count + 1, sizeof *cdf);
    uint32_t *triangles = sr_arena_alloc(arena, mesh->triangle_count, sizeof *triangles), count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        sr_vec corner[3];
        for (int k = 0; k < 3; k++)
            corner[k] = sr_mul(sr_vec_of(mesh->vertices[mesh->triangles[i][k]].position), scale);
        const sr_vec n = sr_cross(sr_sub(corner[1], corner[0]), sr_sub(corner[2], corner[0]));
        const double end = cdf[count] + sqrt((double)n.x * n.x + (double)n.y * n.y + (double)n.z * n.z);
        if (end > cdf[count] && isfinite(end)) {
            triangles[count++] = i;
            cdf[count] = end;
        }
    }
    *surface = (sr_surface){mesh, triangles, {cdf, count}};
    return count > 0;
}

void sr_surface_sample(const sr_surface *surface, const sr_block *block, const sr_shape_points *points,
                       sr_mesh_point *hits)
{
    sr_distribution_samples samples;
    sr_distribution_sample(&surface->distribution, block, points, false, &samples);
    for (int i = 0; i < block->lanes; i++) {
        const float reach = sqrtf((float)samples.within[i]), across = points->random[1][i];
        hits[i] = (sr_mesh_point){surface->triangles[samples.piece[i]], reach * (1 - across), reach * across};
    }
}
