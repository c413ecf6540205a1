#include "sim/world/object.h"

typedef struct {
    sr_scoped file;
    double size;
} model_object;

const sr_key sr_model_keys[] = {
    {"file", SR_RAW, offsetof(model_object, file), .required = true, .help = "an OBJ, glTF, GLB, PLY or STL file"},
    {"size", SR_REAL, offsetof(model_object, size), .unit = "m", .min = 1e-6, .max = 1e6,
     .help = "centres the model and makes its longest side this long; by default it is as the file has it"},
    {0},
};

static const sr_mesh *fitted(sr_arena *arena, const sr_mesh *mesh, float size)
{
    const float longest = sr_vec_extent(sr_sub(sr_vec_of(mesh->high), sr_vec_of(mesh->low)));
    const float factor = longest > 0 ? size / longest : 1;
    sr_mesh *copy = sr_arena_copy(arena, mesh, sizeof *mesh);
    sr_vertex *vertices = sr_arena_copy(arena, mesh->vertices, mesh->vertex_count * sizeof *vertices);
    for (int axis = 0; axis < 3; axis++) {
        const float middle = (mesh->low[axis] + mesh->high[axis]) / 2;
        for (size_t i = 0; i < mesh->vertex_count; i++)
            vertices[i].position[axis] = (vertices[i].position[axis] - middle) * factor;
        copy->low[axis] = (mesh->low[axis] - middle) * factor;
        copy->high[axis] = (mesh->high[axis] - middle) * factor;
    }
    copy->vertices = vertices;
    return copy;
}

/* Files have y up. */
static const sr_mesh *with_y_down(sr_arena *arena, const sr_mesh *mesh)
{
    sr_mesh *copy = sr_arena_copy(arena, mesh, sizeof *mesh);
    sr_vertex *vertices = sr_arena_copy(arena, mesh->vertices, mesh->vertex_count * sizeof *vertices);
    uint32_t(*triangles)[3] = sr_arena_copy(arena, mesh->triangles, mesh->triangle_count * sizeof *triangles);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i].position[1] *= -1;
        vertices[i].normal[1] *= -1;
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        triangles[i][1] = mesh->triangles[i][2];
        triangles[i][2] = mesh->triangles[i][1];
    }
    copy->vertices = vertices;
    copy->triangles = (const uint32_t(*)[3])triangles;
    copy->low[1] = -mesh->high[1];
    copy->high[1] = -mesh->low[1];
    return copy;
}

static bool prepare(sr_object *object, sr_scoped from, sr_error *error)
{
    const model_object *self = object->settings;
    const sr_node *file = self->file.node;
    if (file->kind != SR_SCALAR || sr_node_is_empty(file))
        return sr_fail(error, SR_BAD_INPUT, file->where,
                       "\"model\" of object \"%s\" takes a file's name, or {file: NAME}", object->name);
    object->mesh = sr_store_mesh(from.scope->store, sr_node_path(from.scope->arena, file), file->where, error);
    if (object->mesh && self->size > 0)
        object->mesh = fitted(from.scope->arena, object->mesh, (float)self->size);
    if (object->mesh && from.scope->pixels)
        object->mesh = with_y_down(from.scope->arena, object->mesh);
    return object->mesh != NULL;
}

const sr_object_kind sr_object_model = {sizeof(model_object), prepare};
