/* Meshes, and the images that lie on them, made ready to draw. */
#pragma once

#include "asset/mesh/mesh.h"
#include "base/vector.h"
#include "draw/image/texture.h"

#define SR_NO_NEIGHBOUR UINT32_MAX

typedef struct {
    const sr_texture *textures[SR_MAP_COUNT];
    bool faint; /* its colour or a vertex has an alpha under 1 */
} sr_draw_mesh_part;

typedef struct sr_draw_mesh {
    const sr_mesh *mesh;
    bool linear;
    const sr_vertex *vertices; /* with colours as they are blended */
    /* The triangle across the edge that faces each corner, unless that edge is a border or a crease. */
    const uint32_t (*neighbours)[3];
    const sr_draw_mesh_part *parts;
    sr_vec middle;
    float radius;
    const struct sr_draw_mesh *rough; /* for drafts and reflections; or NULL */
} sr_draw_mesh;

const sr_draw_mesh *sr_draw_mesh_make(sr_arena *arena, const sr_mesh *mesh, bool linear);

/* Its alpha is straight. With `cut_out`, clear texels take the colour of those around them, so that filtering leaves no
 * rim at a cut. */
const sr_texture *sr_surface_texture_make(sr_arena *arena, const sr_image *image, bool linear, bool cut_out);

const sr_image *sr_image_upside_down(sr_arena *arena, const sr_image *image);
