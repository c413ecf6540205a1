/* Triangle meshes as immutable data: models read from files, and filled polygons. */
#pragma once

#include "asset/store.h"

enum { SR_MAX_TRIANGLES = 4 * 1000 * 1000, SR_MAX_POLYGON_POINTS = 10 * 1000, SR_MAX_CROSSINGS = 100 * 1000 };

typedef struct {
    float position[3];
    float normal[3]; /* unit */
    float uv[2];     /* (0, 0) is the top left of a texture, which repeats */
    float color[4];  /* sRGB and straight alpha; white if the file gives none */
} sr_vertex;

/* A run of triangles that share a material. In linear light, its colour is color * texture * the vertices' colour. */
typedef struct {
    size_t first, count;     /* of triangles */
    float color[4];          /* sRGB and straight alpha; alpha counts only if it `blends` or has a `cutoff` */
    float emissive[3];       /* sRGB */
    const sr_image *texture; /* or NULL */
    float cutoff;            /* what has less alpha than this is not drawn */
    bool two_sided, blends;
} sr_mesh_part;

typedef struct sr_mesh {
    const sr_vertex *vertices;
    const uint32_t (*triangles)[3]; /* anticlockwise, seen from the front */
    const sr_mesh_part *parts;      /* cover the triangles in order */
    size_t vertex_count, triangle_count, part_count;
    float low[3], high[3];       /* its bounds */
    const char *warning;         /* for the user, if a material file or a texture could not be used; else NULL */
    const struct sr_mesh *rough; /* fewer triangles on the same vertices and parts; or NULL */
} sr_mesh;

/* Reads OBJ, glTF, GLB, PLY or STL, with every node's transform applied. A model has at least one triangle. */
const sr_mesh *sr_store_mesh(sr_store *store, const char *path, sr_where where, sr_error *error);

/* Fills a closed outline, which may be concave or cross itself, by the even-odd rule or else the non-zero one. The
 * mesh lies in z = 0, faces +z and has uvs that span its bounds. An outline with no area is an error. */
const sr_mesh *sr_tessellate(sr_arena *arena, const float (*points)[2], size_t count, bool even_odd, sr_where where,
                             sr_error *error);

/* A mesh of one white part. The arrays must live as long as the arena. */
sr_mesh *sr_mesh_new(sr_arena *arena, const sr_vertex *vertices, size_t vertex_count, const uint32_t (*triangles)[3],
                     size_t triangle_count);
