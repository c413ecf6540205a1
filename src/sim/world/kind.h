/* A kind of object is one file, and one row in object.c. */
#pragma once

#include "sim/world/object.h"
#include "sim/world/sweep.h"

struct sr_object_kind {
    size_t settings_size;
    /* Sets the object's bounds, or its `mesh`. `from` is where its settings were bound from. */
    bool (*prepare)(sr_object *object, sr_scoped from, sr_error *error);
    /* Both are NULL for a kind that sets `mesh`. */
    const sr_mesh *(*mesh)(const sr_object *object, sr_arena *arena);
    void (*sweep)(const sr_object *object, sr_sweep *sweep);
};

/* Joins rows of vertices into triangles that face up when columns run along +x and rows along +z. */
const sr_mesh *sr_grid_mesh(sr_arena *arena, const sr_vertex *vertices, int columns, int rows, int sheets);

static inline sr_vertex sr_vertex_at(sr_vec position, sr_vec normal, float u, float v)
{
    return (sr_vertex){{position.x, position.y, position.z}, {normal.x, normal.y, normal.z}, {u, v}, {1, 1, 1, 1}};
}

/* Half of a size that is [width, depth], or one number for both. */
static inline sr_vec sr_half_of_pair(const sr_value *size)
{
    return (sr_vec){size->low[0] / 2, 0, size->low[size->width > 1] / 2};
}
