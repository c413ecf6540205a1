/* The solid things of a scene: what particles collide with, and what is drawn behind them. */
#pragma once

#include "asset/mesh/mesh.h"
#include "scene/keys.h"
#include "sim/world/sweep.h"

typedef struct sr_object sr_object;

/* A kind of object is one file, and one row in object.c. */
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

/* Joins rows of vertices into triangles that face up when columns run along +x and rows along +z. */
const sr_mesh *sr_grid_mesh(sr_arena *arena, const sr_vertex *vertices, int columns, int rows, int sheets);

static inline sr_vertex sr_vertex_at(sr_vec position, sr_vec normal, float u, float v)
{
    return (sr_vertex){{position.x, position.y, position.z}, {normal.x, normal.y, normal.z}, {u, v}, {1, 1, 1, 1}};
}

enum { SR_MAX_OBJECTS = 10 * 1000, SR_OBJECT_KINDS = 7 };

/* Takes a point of the object's own space to position + rotation * (scale * point). */
typedef struct {
    sr_vec position, scale;
    sr_basis rotation;
} sr_pose;

struct sr_object {
    sr_value position, rotation, scale;
    sr_scoped written[SR_OBJECT_KINDS];

    /* Worked out by sr_object_load. */
    const char *name;
    const sr_object_kind *kind;
    void *settings;
    sr_vec low, high;         /* its bounds in its own space */
    bool endless;             /* a plane with no size: its bounds and its mesh only stand in for it */
    bool sheet;               /* it has no inside, so both of its sides show */
    bool moves;               /* its pose changes with time */
    const sr_mesh *mesh;      /* of the kinds that are nothing but triangles; with it comes a model's warning */
    const struct sr_bvh *bvh; /* that mesh, indexed once a collider names the object */
};

extern const sr_key sr_object_keys[];

/* Fills an object from its entry in `objects`. `more` is NULL, or the keys of a struct that starts with the object. */
bool sr_object_load(sr_object *object, const sr_key *more, sr_scoped from, sr_error *error);

/* At an instant of the effect that holds the object, whose key is not used. */
sr_pose sr_object_pose(const sr_object *object, sr_instant now);

/* Its surface in its own space. The uvs of a plane, a terrain, a polygon and each face of a box span 0 to 1. */
const sr_mesh *sr_object_mesh(const sr_object *object, sr_arena *arena);

SR_INLINE sr_vec sr_pose_apply(const sr_pose *pose, sr_vec point)
{
    return sr_add(pose->position, sr_rotate(pose->rotation, sr_mul(pose->scale, point)));
}
