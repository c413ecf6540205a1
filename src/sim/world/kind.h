/* A kind of object is one file, and one row in object.c. */
#pragma once

#include "scene/keys.h"
#include "sim/world/grid_mesh.h"
#include "sim/world/sweep.h"

typedef struct sr_object sr_object;

typedef struct {
    size_t settings_size;
    /* Sets the object's bounds, or its `mesh`. `from` is where its settings were bound from. */
    bool (*prepare)(sr_object *object, sr_scoped from, sr_error *error);
    /* Both are NULL for a kind that sets `mesh`. */
    const sr_mesh *(*mesh)(const sr_object *object, sr_arena *arena);
    void (*sweep)(const sr_object *object, sr_sweep *sweep);
} sr_object_kind;

/* Half of a size that is [width, depth], or one number for both. */
static inline sr_vec sr_half_of_pair(const sr_value *size)
{
    return (sr_vec){size->low[0] / 2, 0, size->low[size->width > 1] / 2};
}
