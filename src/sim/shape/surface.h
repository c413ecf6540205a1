/* Points on a mesh, evenly by area, and inside one. */
#pragma once

#include "asset/mesh/mesh.h"
#include "sim/shape/distribution.h"

typedef struct {
    const sr_mesh *mesh;
    const uint32_t *triangles; /* those that have an area */
    sr_distribution distribution;
} sr_surface;

typedef struct {
    uint32_t triangle;
    float to_second, to_third; /* barycentric coordinates */
} sr_mesh_point;

/* Measures the mesh as `scale` stretches it. False if it has no area. */
bool sr_surface_measure(sr_surface *surface, const sr_mesh *mesh, sr_vec scale, sr_arena *arena);
void sr_surface_sample(const sr_surface *surface, const sr_block *block, const sr_shape_points *points,
                       sr_mesh_point *hits);

/* Mixes the `count` floats at `offset` in the vertices around a spot. */
SR_INLINE void sr_interpolate_attribute(const sr_mesh *mesh, sr_mesh_point hit, size_t offset, int count, float *mixed)
{
    const uint32_t *corner = mesh->triangles[hit.triangle];
    const float *a = (const float *)((const char *)&mesh->vertices[corner[0]] + offset);
    const float *b = (const float *)((const char *)&mesh->vertices[corner[1]] + offset);
    const float *c = (const float *)((const char *)&mesh->vertices[corner[2]] + offset);
    for (int i = 0; i < count; i++)
        mixed[i] = a[i] + (b[i] - a[i]) * hit.to_second + (c[i] - a[i]) * hit.to_third;
}

SR_INLINE sr_vec sr_interpolate_position(const sr_mesh *mesh, sr_mesh_point hit)
{
    float position[3];
    sr_interpolate_attribute(mesh, hit, offsetof(sr_vertex, position), 3, position);
    return sr_vec_of(position);
}

typedef struct {
    const sr_mesh *mesh;
    const struct sr_inside_span *spans;
    sr_distribution distribution;
} sr_interior;

bool sr_interior_measure(sr_interior *volume, const sr_mesh *mesh, sr_arena *arena, sr_where where, sr_error *error);

/* Sets the positions, in the mesh's own coordinates. Each hit is on the nearer of the surfaces behind and before it. */
void sr_interior_sample(const sr_interior *volume, const sr_block *block, sr_shape_points *points, sr_mesh_point *hits);
