/* A model as the readers build it up. */
#pragma once

#include "asset/mesh/mesh.h"
#include "base/vector.h"

enum { SR_MAX_MODEL_FILE_BYTES = 640 << 20 };

/* Which of an image's numbers is an opacity. */
typedef enum {
    SR_FROM_RED,
    SR_FROM_GREEN,
    SR_FROM_BLUE,
    SR_FROM_ALPHA,
    SR_FROM_GREY,
    SR_FROM_ALPHA_OR_GREY
} sr_channel;

typedef struct {
    sr_mesh_part part;
    uint32_t images[SR_MAP_COUNT]; /* counting from 1; 0 for none */
    sr_channel opacity_channel;
} sr_imported_part;

typedef struct {
    const char *name;
    sr_bytes embedded; /* empty for a file that `name` names */
} sr_image_source;

typedef struct {
    sr_arena *arena;
    const char *path;
    sr_bytes bytes;
    sr_error error;
    const char *missing; /* a material file that could not be opened; or NULL */
    size_t triangles_announced;
    SR_ARRAY(sr_vertex) vertices;
    SR_ARRAY(uint32_t) corners;
    SR_ARRAY(sr_imported_part) parts;
    SR_ARRAY(sr_image_source) images;
} sr_imported_model;

#define SR_MODEL_FAIL(model, ...) sr_fail(&(model)->error, SR_BAD_INPUT, SR_NOWHERE, __VA_ARGS__)

typedef struct {
    sr_basis basis;
    sr_vec origin;
} sr_affine;

#define SR_IDENTITY ((sr_affine){SR_NO_ROTATION})

static inline sr_vec sr_affine_apply(sr_affine affine, sr_vec point)
{
    return sr_add(affine.origin, sr_rotate(affine.basis, point));
}

static inline sr_affine sr_affine_within(sr_affine outer, sr_affine inner)
{
    return (sr_affine){sr_basis_mul(outer.basis, inner.basis), sr_affine_apply(outer, inner.origin)};
}

float sr_affine_determinant(sr_affine affine);
void sr_vertices_transform(sr_vertex *vertices, size_t count, sr_affine affine);

typedef struct {
    const void *mesh, *node; /* in the reader's own terms */
    sr_affine affine;
    size_t material, rank;
} sr_placed_mesh;
typedef SR_ARRAY(sr_placed_mesh) sr_placed_meshes;

/* By material, and stable. Particles are born by the order of triangles, so it must not change between versions. */
void sr_placed_meshes_sort(sr_placed_meshes *meshes);

/* Each three vertices are a triangle. Their v runs upward, as OBJ's does, and their normals may be 0. */
typedef struct {
    sr_vertex *vertices;
    size_t count;
    bool linear;         /* its colours are not sRGB yet */
    float crease_cosine; /* faces with no normals are smoothed where they meet at a smaller angle */
} sr_triangle_list;

/* The regular file that `name` means inside `model`, as other systems spell paths too; or NULL. */
const char *sr_model_find(sr_arena *arena, const char *model, const char *name);

/* A file that the model names, with a NUL after it. Its data is NULL if it cannot be read. */
sr_bytes sr_model_read_file(sr_imported_model *model, const char *name, bool is_text);
/* Fails past the limit; call it before the triangles are made. */
bool sr_model_count_triangles(sr_imported_model *model, size_t more);
/* White, and good until the next one is added. */
sr_imported_part *sr_model_add_part(sr_imported_model *model);
/* To the latest part. It changes the list's vertices. */
bool sr_model_add_triangles(sr_imported_model *model, sr_triangle_list list, sr_affine affine);
/* Returns its number. The embedded bytes are not copied. */
uint32_t sr_model_add_image(sr_imported_model *model, const char *name, sr_bytes embedded);
void sr_part_take_alpha_from_color(sr_imported_part *part);
/* One channel of a colour, as sRGB. */
float sr_model_color(float given, bool linear);

void sr_assimp_read(sr_imported_model *model, bool linear);
