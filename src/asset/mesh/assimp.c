/* OBJ, PLY, STL and glTF 1, through assimp. */
#include "asset/mesh/mtl.h"
#include "asset/mesh/tessellate.h"
#include "base/number.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Where a file gives no normals, faces that meet at under 40 degrees are smoothed. */
#define CREASE_COSINE 0.766f

typedef struct {
    sr_imported_model *model;
    bool linear;
    sr_mtl_library materials;
    const struct aiScene *scene;
    sr_placed_meshes meshes;
} assimp_reader;

/* ---- The files that a model names ---- */

typedef struct {
    struct aiFile file;
    sr_bytes bytes;
    size_t at;
} open_file_state;

static size_t read_file(struct aiFile *file, char *buffer, size_t size, size_t count)
{
    open_file_state *self = (open_file_state *)file;
    const size_t left = size ? (self->bytes.size - self->at) / size : 0;
    count = count < left ? count : left;
    memcpy(buffer, self->bytes.data + self->at, size * count);
    self->at += size * count;
    return count;
}

static size_t tell_file(struct aiFile *file)
{
    return ((open_file_state *)file)->at;
}

static size_t size_file(struct aiFile *file)
{
    return ((open_file_state *)file)->bytes.size;
}

static enum aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    open_file_state *self = (open_file_state *)file;
    offset += origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? self->at : self->bytes.size;
    if (offset > self->bytes.size)
        return aiReturn_FAILURE;
    self->at = offset;
    return aiReturn_SUCCESS;
}

static sr_bytes bytes_of(assimp_reader *self, const char *name)
{
    sr_imported_model *model = self->model;
    if (strcmp(name, sr_path_last_name(model->path)) == 0)
        return model->bytes;
    if (sr_path_has_extension(model->path, ".obj"))
        return sr_mtl_read(&self->materials, model, name);
    return sr_model_read_file(model, name, false);
}

/* assimp is given the model's bare name, so every name that it asks for is relative to the model. */
static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode)
{
    assimp_reader *self = (assimp_reader *)io->UserData;
    sr_imported_model *model = self->model;
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    const sr_bytes bytes = mode[0] == 'r' ? bytes_of(self, name) : (sr_bytes){0};
    if (!bytes.data && !model->missing) /* it goes on to try other spellings */
        model->missing = sr_arena_printf(model->arena, "%s", name);
    if (!bytes.data)
        return NULL;
    if (model->missing && strcasecmp(sr_path_last_name(name), sr_path_last_name(model->missing)) == 0)
        model->missing = NULL;
    const open_file_state file = {{read_file, NULL, tell_file, size_file, seek_file}, bytes};
    return sr_arena_copy(model->arena, &file, sizeof file);
}

static void close_file(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    (void)file;
}

/* ---- Materials ---- */

static void read_color(const struct aiMaterial *material, const char *key, unsigned type, unsigned index, bool linear,
                       float *color)
{
    struct aiColor4D given = {color[0], color[1], color[2], 1};
    aiGetMaterialColor(material, key, type, index, &given);
    color[0] = sr_model_color(given.r, linear);
    color[1] = sr_model_color(given.g, linear);
    color[2] = sr_model_color(given.b, linear);
}

static uint32_t add_diffuse_image(const assimp_reader *self, const struct aiMaterial *material)
{
    struct aiString name = {0};
    aiGetMaterialTexture(material, aiTextureType_DIFFUSE, 0, &name, NULL, NULL, NULL, NULL, NULL, NULL);
    int64_t index = self->scene->mNumTextures;
    if (name.data[0] == '*')
        sr_scan_whole(name.data + 1, &index);
    const struct aiTexture *inner = index < self->scene->mNumTextures ? self->scene->mTextures[index] : NULL;
    /* With no height, an embedded texture is an image file, and its width counts bytes. */
    const sr_bytes bytes =
        inner && !inner->mHeight ? (sr_bytes){(const uint8_t *)inner->pcData, inner->mWidth} : (sr_bytes){0};
    return name.data[0] ? sr_model_add_image(self->model, name.data, bytes) : 0;
}

static bool is_grey(const float *color, float level)
{
    return color[0] == level && color[1] == level && color[2] == level;
}

static void describe(const assimp_reader *self, const struct aiMaterial *material, bool has_colors,
                     sr_imported_part *out)
{
    sr_mesh_part *part = &out->part;
    struct aiString name = {0};
    int two_sided = 0;
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    if (!sr_mtl_add_maps(&self->materials, self->model, name.data, out))
        out->images[SR_COLOR_MAP] = add_diffuse_image(self, material);
    read_color(material, AI_MATKEY_COLOR_DIFFUSE, self->linear, part->color);
    read_color(material, AI_MATKEY_COLOR_EMISSIVE, self->linear, part->emissive);
    /* Where a map or the vertices give a colour, exporters leave it black, or out, which for Kd assimp calls 0.6. */
    if (!self->linear && (out->images[SR_COLOR_MAP] || has_colors) &&
        (is_grey(part->color, 0.6f) || is_grey(part->color, 0)))
        part->color[0] = part->color[1] = part->color[2] = 1;
    if (out->images[SR_EMISSIVE_MAP] && is_grey(part->emissive, 0))
        part->emissive[0] = part->emissive[1] = part->emissive[2] = 1;
    aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &part->color[3], NULL);
    aiGetMaterialIntegerArray(material, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    part->color[3] = sr_clamp(part->color[3], 0, 1);
    part->two_sided = two_sided != 0;
    part->blends = part->color[3] < 1 || out->images[SR_OPACITY_MAP];
    if (part->blends && !out->images[SR_OPACITY_MAP])
        sr_part_take_alpha_from_color(out);
}

/* ---- Meshes ---- */

typedef SR_ARRAY(uint32_t) indices;

static bool gather(assimp_reader *self, const struct aiNode *node, sr_affine outer)
{
    const struct aiMatrix4x4 m = node->mTransformation;
    const sr_affine affine = sr_affine_within(
        outer, (sr_affine){{{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}}, {m.a4, m.b4, m.c4}});
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = self->scene->mMeshes[node->mMeshes[i]];
        size_t triangles = 0;
        for (unsigned face = 0; face < mesh->mNumFaces; face++)
            triangles += (size_t)sr_max_int((int)mesh->mFaces[face].mNumIndices - 2, 0);
        if (!sr_model_count_triangles(self->model, triangles))
            return false;
        if (triangles)
            SR_PUSH(self->meshes, (sr_placed_mesh){mesh, NULL, affine, mesh->mMaterialIndex});
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!gather(self, node->mChildren[i], affine))
            return false;
    return true;
}

static sr_vec vec_of(struct aiVector3D v)
{
    return (sr_vec){v.x, v.y, v.z};
}

static sr_vec face_point(const struct aiMesh *mesh, const struct aiFace *face, unsigned corner)
{
    return sr_sub(vec_of(mesh->mVertices[face->mIndices[corner % face->mNumIndices]]),
                  vec_of(mesh->mVertices[face->mIndices[0]]));
}

/* assimp's own triangulation fills the holes of a concave face. */
static bool cut_face(const struct aiMesh *mesh, const struct aiFace *face, indices *corners, sr_error *error)
{
    const unsigned count = face->mNumIndices;
    sr_vec normal = {0};
    for (unsigned i = 1; i + 1 < count; i++)
        normal = sr_add(normal, sr_cross(face_point(mesh, face, i), face_point(mesh, face, i + 1)));
    unsigned fanned = 0;
    for (unsigned i = 1; i + 1 < count; i++)
        fanned += !(sr_dot(normal, sr_cross(face_point(mesh, face, i), face_point(mesh, face, i + 1))) < 0);
    if (count < 3 || fanned == count - 2) {
        for (unsigned i = 1; i + 1 < count; i++)
            for (unsigned k = 0; k < 3; k++)
                SR_PUSH(*corners, face->mIndices[k ? i + k - 1 : 0]);
        return true;
    }
    const sr_vec axis = sr_normalize(normal), across = sr_basis_around(axis).x, up = sr_cross(axis, across);
    float(*points)[2] = sr_alloc(count, sizeof *points);
    for (unsigned i = 0; i < count; i++) {
        points[i][0] = sr_dot(face_point(mesh, face, i), across);
        points[i][1] = sr_dot(face_point(mesh, face, i), up);
    }
    sr_fill fill = {0};
    const bool ok = sr_fill_outline(&fill, (const float(*)[2])points, count, true, SR_NOWHERE, error);
    for (size_t i = 0; ok && i < fill.corners.count; i++)
        SR_PUSH(*corners, face->mIndices[fill.points.items[fill.corners.items[i]].origin]);
    free(fill.points.items);
    free(fill.corners.items);
    free(points);
    return ok;
}

static sr_vertex vertex_of(const struct aiMesh *mesh, uint32_t index)
{
    const struct aiVector3D p = mesh->mVertices[index], none = {0}, n = mesh->mNormals ? mesh->mNormals[index] : none,
                            uv = mesh->mTextureCoords[0] ? mesh->mTextureCoords[0][index] : (struct aiVector3D){0, 1};
    const struct aiColor4D c = mesh->mColors[0] ? mesh->mColors[0][index] : (struct aiColor4D){1, 1, 1, 1};
    return (sr_vertex){{p.x, p.y, p.z}, {n.x, n.y, n.z}, {uv.x, uv.y}, {c.r, c.g, c.b, c.a}, {uv.x, uv.y}};
}

static bool add_mesh(const assimp_reader *self, const sr_placed_mesh *placed)
{
    const struct aiMesh *mesh = placed->mesh;
    indices corners = {0};
    bool ok = true;
    for (unsigned i = 0; ok && i < mesh->mNumFaces; i++)
        ok = cut_face(mesh, &mesh->mFaces[i], &corners, &self->model->error);
    const sr_triangle_list list = {sr_alloc(corners.count, sizeof(sr_vertex)), corners.count, self->linear,
                                   CREASE_COSINE};
    for (size_t i = 0; i < corners.count; i++)
        list.vertices[i] = vertex_of(mesh, corners.items[i]);
    ok = ok && sr_model_add_triangles(self->model, list, placed->affine);
    free(list.vertices);
    free(corners.items);
    return ok;
}

void sr_assimp_read(sr_imported_model *model, bool linear)
{
    assimp_reader self = {model, linear};
    struct aiFileIO io = {open_file, close_file, (aiUserData)&self};
    self.scene = aiImportFileEx(sr_path_last_name(model->path), aiProcess_ValidateDataStructure, &io);
    bool ok = (self.scene || SR_MODEL_FAIL(model, "%s", aiGetErrorString())) && self.scene->mRootNode &&
              gather(&self, self.scene->mRootNode, SR_IDENTITY);
    sr_placed_meshes_sort(&self.meshes);
    const sr_placed_mesh *meshes = self.meshes.items;
    for (size_t first = 0, past = 0; ok && first < self.meshes.count; first = past) {
        sr_imported_part *part = sr_model_add_part(model);
        bool has_colors = false;
        for (; ok && past < self.meshes.count && meshes[past].material == meshes[first].material; past++) {
            has_colors |= ((const struct aiMesh *)meshes[past].mesh)->mColors[0] != NULL;
            ok = add_mesh(&self, &meshes[past]);
        }
        describe(&self, self.scene->mMaterials[meshes[first].material], has_colors, part);
    }
    free(self.meshes.items);
}
