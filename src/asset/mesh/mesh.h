/* Triangle meshes as immutable data: models read from files, and filled polygons. */
#pragma once

#include "asset/mesh/texture_map.h"
#include "asset/store.h"

enum { SR_MAX_TRIANGLES = 4 * 1000 * 1000, SR_MAX_POLYGON_POINTS = 10 * 1000, SR_MAX_CROSSINGS = 100 * 1000 };

typedef struct {
    float position[3];
    float normal[3];      /* unit */
    float uv[2];          /* (0, 0) is the top left of a texture */
    float color[4];       /* sRGB and straight alpha; white if the file gives none */
    float emissive_uv[2]; /* the emissive map may have a uv set of its own */
} sr_vertex;

enum { SR_COLOR_MAP, SR_OPACITY_MAP, SR_EMISSIVE_MAP, SR_MAP_COUNT };

/* A run of triangles that share a material. In linear light, its colour is color * the colour map * the vertices'
 * colour. Its alpha is the product of the alphas of `color`, the opacity map and the vertices. */
typedef struct {
    size_t first, count; /* of triangles */
    float color[4];      /* sRGB and straight alpha; alpha counts only if it `blends` or has a `cutoff` */
    float emissive[3];   /* sRGB, and may pass 1; multiplies the emissive map */
    sr_texture_map maps[SR_MAP_COUNT];
    float cutoff; /* what has less alpha than this is not drawn */
    bool two_sided, blends, unlit;
} sr_mesh_part;

#define SR_WHITE_PART ((sr_mesh_part){.color = {1, 1, 1, 1}, .maps = {SR_PLAIN_MAP, SR_PLAIN_MAP, SR_PLAIN_MAP}})

/* How much of a point on the part shows, by its nearest texel. */
static inline float sr_part_alpha(const sr_mesh_part *part, float vertex_alpha, const float uv[2])
{
    const float alpha =
        vertex_alpha * part->color[3] * ((float)sr_map_texel(&part->maps[SR_OPACITY_MAP], uv)[3] / 65535);
    return alpha < part->cutoff ? 0 : part->blends ? alpha : 1;
}

typedef struct sr_mesh {
    const sr_vertex *vertices;
    const uint32_t (*triangles)[3]; /* anticlockwise, seen from the front */
    const sr_mesh_part *parts;      /* cover the triangles in order */
    size_t vertex_count, triangle_count, part_count;
    float low[3], high[3];       /* its bounds */
    const char *warning;         /* for the user, if a material file or a texture could not be used; else NULL */
    const struct sr_mesh *rough; /* fewer triangles on the same vertices and parts; or NULL */
} sr_mesh;

/* Reads OBJ, glTF, GLB, PLY or STL, posed as the file has it at rest. A model has at least one triangle. */
const sr_mesh *sr_store_mesh(sr_store *store, const char *path, sr_where where, sr_error *error);

/* Fills a closed outline, which may be concave or cross itself, by the even-odd rule or else the non-zero one. The
 * mesh lies in z = 0, faces +z and has uvs that span its bounds. An outline with no area is an error. */
const sr_mesh *sr_tessellate(sr_arena *arena, const float (*points)[2], size_t count, bool even_odd, sr_where where,
                             sr_error *error);

/* A mesh of one white part. The arrays must live as long as the arena. */
sr_mesh *sr_mesh_new(sr_arena *arena, const sr_vertex *vertices, size_t vertex_count, const uint32_t (*triangles)[3],
                     size_t triangle_count);
