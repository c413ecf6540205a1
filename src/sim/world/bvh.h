/* A bounding volume hierarchy over a mesh. bvh.c builds it, and bvh_sweep.c sweeps particles through it. */
#pragma once

#include "asset/mesh/mesh.h"
#include "sim/world/sweep.h"

enum { SR_BVH_WIDTH = 4, SR_BVH_LEAF = 2, SR_BVH_DEPTH = 64 };

typedef float sr_bvh_lanes __attribute__((vector_size(SR_BVH_WIDTH * sizeof(float))));

typedef struct {
    sr_bvh_lanes bounds[2][3];    /* each child's low and high corners; inside out where there is no child */
    uint32_t child[SR_BVH_WIDTH]; /* a node, or a leaf's first triangle */
    uint32_t count[SR_BVH_WIDTH]; /* of a leaf's triangles; 0 for a node */
} sr_bvh_node;

typedef struct {
    sr_vec corner[3];
} sr_triangle;

typedef struct sr_bvh {
    const sr_bvh_node *nodes;
    const sr_triangle *triangles;
    /* A grid over the mesh, whose cells hold the steps along the axes to the nearest one that a triangle touches.
     * It tells most particles that nothing is near, at a cost that does not grow with the mesh. */
    const uint8_t *clearance;
    int cells[3];
    sr_vec origin, per_cell;
} sr_bvh;

const sr_bvh *sr_bvh_build(sr_arena *arena, const sr_mesh *mesh);
void sr_bvh_sweep(const sr_bvh *bvh, sr_sweep *sweep);
