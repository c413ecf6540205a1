/* Runs assimp and sends what it read. */
#include "asset/mesh/import.h"

#include "base/file.h"
#include "base/maths.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* ---- The files that a model names ---- */

static bool is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *in_any_case(sr_arena *arena, const char *path)
{
    if (is_regular(path))
        return path;
    const char *found = NULL;
    DIR *folder = opendir(sr_path_beside(arena, path, "."));
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strcasecmp(entry->d_name, sr_path_last_name(path)) == 0 &&
            (!found || strcmp(entry->d_name, sr_path_last_name(found)) < 0))
            found = sr_path_beside(arena, path, entry->d_name);
    if (folder)
        closedir(folder);
    return found && is_regular(found) ? found : NULL;
}

const char *sr_model_find(sr_arena *arena, const char *model, const char *name)
{
    const char *found = sr_path_beside(arena, model, name);
    if (is_regular(found))
        return found;
    char *plain = sr_arena_alloc(arena, strlen(name) + 1, 1);
    for (char *end = plain; *name; name++) {
        const bool escaped = name[0] == '%' && isxdigit((unsigned char)name[1]) && isxdigit((unsigned char)name[2]);
        *end++ = (char)(escaped ? strtol((char[]){name[1], name[2], 0}, NULL, 16) : *name == '\\' ? '/' : *name);
        name += escaped ? 2 : 0;
    }
    found = in_any_case(arena, sr_path_beside(arena, model, plain));
    /* Exporters often write a path on their own machine. */
    return found ? found : in_any_case(arena, sr_path_beside(arena, model, sr_path_last_name(plain)));
}

typedef struct {
    sr_arena *arena;
    const char *path;
    sr_import_header *header;
} opening;

typedef struct {
    struct aiFile file;
    FILE *stream;
    size_t skipped; /* a byte-order mark, which would cost an OBJ its first line */
} opened;

static FILE *stream_of(const struct aiFile *file)
{
    return ((const opened *)file)->stream;
}

static size_t read_file(struct aiFile *file, char *buffer, size_t size, size_t count)
{
    return fread(buffer, size, count, stream_of(file));
}

static size_t tell_file(struct aiFile *file)
{
    return (size_t)ftell(stream_of(file)) - ((opened *)file)->skipped;
}

static size_t size_file(struct aiFile *file)
{
    struct stat status;
    return fstat(fileno(stream_of(file)), &status) == 0 ? (size_t)status.st_size - ((opened *)file)->skipped : 0;
}

static enum aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    const int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    offset += whence == SEEK_SET ? ((opened *)file)->skipped : 0;
    return fseek(stream_of(file), (long)offset, whence) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static void list_opened(sr_import_header *header, const char *path)
{
    const size_t bytes = strlen(path) + 1;
    if (header->opened_bytes + bytes > sizeof header->opened)
        return;
    memcpy(header->opened + header->opened_bytes, path, bytes);
    header->opened_bytes += bytes;
}

/* assimp is given the model's bare name, so every name that it asks for is relative to the model. */
static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode)
{
    const opening *job = (const opening *)io->UserData;
    const char *path = mode[0] == 'r' ? sr_model_find(job->arena, job->path, name) : NULL;
    FILE *stream = path ? fopen(path, "rbe") : NULL;
    char *missing = job->header->missing;
    if (!stream && !missing[0]) /* it goes on to try other spellings */
        snprintf(missing, sizeof job->header->missing, "%s", name + (strncmp(name, "./", 2) == 0 ? 2 : 0));
    if (!stream)
        return NULL;
    if (strcmp(sr_path_last_name(path), sr_path_last_name(job->path)) != 0 &&
        strcasecmp(sr_path_last_name(path), sr_path_last_name(missing)) == 0)
        missing[0] = '\0';
    list_opened(job->header, path);
    char start[3] = "";
    const bool marked = fread(start, 1, 3, stream) == 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0;
    opened *file = sr_arena_alloc(job->arena, 1, sizeof *file);
    *file = (opened){{read_file, NULL, tell_file, size_file, seek_file}, stream, marked ? 3 : 0};
    seek_file(&file->file, 0, aiOrigin_SET);
    return &file->file;
}

static void close_file(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    fclose(stream_of(file));
}

/* ---- Materials ---- */

static float number_of(const struct aiMaterial *material, const char *key, unsigned type, unsigned index, float preset)
{
    aiGetMaterialFloatArray(material, key, type, index, &preset, NULL);
    return preset;
}

static void read_color(const struct aiMaterial *material, const char *key, unsigned type, unsigned index, bool linear,
                       float *color)
{
    struct aiColor4D given = {color[0], color[1], color[2], 1};
    aiGetMaterialColor(material, key, type, index, &given);
    const float parts[3] = {given.r, given.g, given.b};
    for (int k = 0; k < 3; k++)
        color[k] = sr_clamp(linear && parts[k] != 1 ? sr_linear_to_srgb(parts[k]) : parts[k], 0, 100);
}

static bool find_texture(const struct aiMaterial *material, enum aiTextureType type, struct aiString *name)
{
    return aiGetMaterialTexture(material, type, 0, name, NULL, NULL, NULL, NULL, NULL, NULL) == aiReturn_SUCCESS;
}

static sr_imported_part describe(const struct aiMaterial *material, sr_material_run run, bool gltf)
{
    sr_imported_part sent = {{run.first, run.count, {1, 1, 1, 1}}};
    sr_mesh_part *part = &sent.part;
    struct aiString name = {0}, mode = {0};
    if (find_texture(material, aiTextureType_DIFFUSE, &name))
        snprintf(sent.texture, sizeof sent.texture, "%s", name.data);
    read_color(material, AI_MATKEY_COLOR_DIFFUSE, gltf, part->color);
    /* An emissive map marks the few places that glow; without it the whole surface would. */
    if (!find_texture(material, aiTextureType_EMISSIVE, &name))
        read_color(material, AI_MATKEY_COLOR_EMISSIVE, gltf, part->emissive);
    /* Where a texture or the vertices give the colour, exporters leave Kd black, or out, which assimp calls 0.6. */
    const bool grey = part->color[0] == part->color[1] && part->color[1] == part->color[2];
    if (!gltf && (sent.texture[0] || run.colored) && grey && (part->color[0] == 0.6f || part->color[0] == 0))
        part->color[0] = part->color[1] = part->color[2] = 1;
    part->color[3] = sr_clamp(number_of(material, AI_MATKEY_OPACITY, 1), 0, 1);
    int two_sided = 0;
    aiGetMaterialIntegerArray(material, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    part->two_sided = two_sided != 0;
    aiGetMaterialString(material, "$mat.gltf.alphaMode", 0, 0, &mode);
    part->blends = gltf ? strcmp(mode.data, "BLEND") == 0 : part->color[3] < 1;
    if (gltf ? strcmp(mode.data, "MASK") == 0 : !part->blends && find_texture(material, aiTextureType_OPACITY, &name))
        part->cutoff = sr_clamp(number_of(material, "$mat.gltf.alphaCutoff", 0, 0, 0.5f), 0, 1);
    return sent;
}

static void send_parts(const struct aiScene *scene, const sr_flat_model *flat, bool gltf, FILE *out)
{
    bool *brought = sr_alloc(scene->mNumTextures, sizeof *brought);
    for (size_t i = 0; i < flat->runs.count; i++) {
        sr_imported_part sent = describe(scene->mMaterials[flat->runs.items[i].material], flat->runs.items[i], gltf);
        const unsigned long index = sent.texture[0] == '*' ? strtoul(sent.texture + 1, NULL, 10) : scene->mNumTextures;
        /* With no height, an embedded texture is an image file, and its width counts bytes. */
        if (index < scene->mNumTextures && !scene->mTextures[index]->mHeight && !brought[index]) {
            sent.embedded_bytes = scene->mTextures[index]->mWidth;
            brought[index] = true;
        }
        fwrite(&sent, sizeof sent, 1, out);
        if (sent.embedded_bytes)
            fwrite(scene->mTextures[index]->pcData, 1, sent.embedded_bytes, out);
    }
    free(brought);
}

void sr_model_import(const char *path, const char *format, FILE *out)
{
    sr_import_header header = {0};
    opening job = {sr_arena_new(), path, &header};
    struct aiFileIO io = {open_file, close_file, (aiUserData)&job};
    const struct aiScene *scene =
        aiImportFileEx(sr_path_last_name(path), aiProcess_ValidateDataStructure | aiProcess_TransformUVCoords, &io);
    const bool gltf = strncasecmp(format, "gl", 2) == 0;
    sr_flat_model flat = {0};
    if (!scene)
        sr_error_set(&header.error, SR_BAD_INPUT, SR_NOWHERE, "%s", aiGetErrorString());
    const bool ok = scene && sr_model_flatten(scene, gltf, &flat, &header.error);
    header.vertex_count = flat.vertices.count;
    header.triangle_count = flat.corners.count / 3;
    header.part_count = flat.runs.count;
    fwrite(&header, sizeof header, 1, out);
    if (ok) {
        fwrite(flat.vertices.items, sizeof(sr_vertex), flat.vertices.count, out);
        fwrite(flat.corners.items, sizeof(uint32_t), flat.corners.count, out);
        send_parts(scene, &flat, gltf, out);
    }
    free(flat.vertices.items);
    free(flat.corners.items);
    free(flat.runs.items);
    aiReleaseImport(scene);
    sr_arena_free(&job.arena);
}
