/* Reading a model takes two processes: assimp asserts, and trusts the sizes in a file, so it runs in a child with
 * limits (import.c, flatten.c) and sends plain arrays to the parent (model.c). */
#pragma once

#include "asset/mesh/mesh.h"

#include <assimp/scene.h>
#include <stdio.h>

/* The child sends this, then the vertices, the triangles, and each part followed by its embedded texture. */
typedef struct {
    sr_error error;
    char missing[256];  /* a file that the model names and that could not be opened */
    char opened[16384]; /* the paths of those that could, one after another, each with its NUL */
    size_t opened_bytes;
    size_t vertex_count, triangle_count, part_count;
} sr_import_header;

typedef struct {
    sr_mesh_part part;
    char texture[sizeof(((struct aiString *)0)->data)]; /* as the model names it, or empty */
    size_t embedded_bytes; /* 0 for a file beside the model, and for a texture that an earlier part brought */
} sr_imported_part;

/* The child's whole job. `format` is the file's extension. */
void sr_model_import(const char *path, const char *format, FILE *out);

/* The regular file that `name` means inside `model`, as other systems spell paths too; or NULL. */
const char *sr_model_find(sr_arena *arena, const char *model, const char *name);

typedef struct {
    unsigned material;
    size_t first, count;
    bool colored; /* by its vertices */
} sr_material_run;

typedef struct {
    SR_ARRAY(sr_vertex) vertices;
    SR_ARRAY(uint32_t) corners;
    SR_ARRAY(sr_material_run) runs;
} sr_flat_model;

/* Every placed mesh as triangles in the model's space, grouped by material. Colours become sRGB if they are `linear`.
 * Starts from {0}; the caller frees the arrays. */
bool sr_model_flatten(const struct aiScene *scene, bool linear, sr_flat_model *flat, sr_error *error);
