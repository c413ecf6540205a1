/* The parent's side of loading a model: checks what the child sends, and decodes its images. */
#include "asset/child.h"
#include "asset/mesh/import.h"
#include "base/file_log.h"
#include "base/out_of_memory.h"

#include <string.h>

enum { MOST_PARTS = 100 * 1000, MOST_NAME_BYTES = 1 << 20, CHANNELS = SR_FROM_GREY + 1 };
#define MOST_BYTES ((size_t)4 << 30)

typedef struct {
    sr_arena *arena, *scratch;
    const char *path;
    sr_bytes bytes;
    FILE *in;
    const char *warning;
    sr_error refusal;
    const sr_mesh *mesh;
} model_loader;

/* An image, and the copies that have another of its channels as their alpha. */
typedef struct {
    const sr_image *by_channel[CHANNELS];
} model_image;

/* A binary model may be a small index of large buffers; any other needs memory in step with its own size. */
static size_t memory_for(const char *path, size_t file_bytes)
{
    const size_t in_step = ((size_t)256 << 20) + file_bytes * 128;
    return sr_path_has_extension(path, ".gltf .glb") || in_step > MOST_BYTES ? MOST_BYTES : in_step;
}

/* Has a NUL after it. NULL if the child died, or sent more than `most` items. */
static void *receive(const model_loader *job, sr_arena *arena, size_t most, size_t item_bytes, size_t *count)
{
    size_t bytes = 0;
    if (fread(&bytes, sizeof bytes, 1, job->in) != 1 || bytes > most * item_bytes)
        return NULL;
    void *items = sr_arena_alloc(arena, bytes + 1, 1);
    *count = bytes / item_bytes;
    return fread(items, 1, bytes, job->in) == bytes ? items : NULL;
}

static const char *receive_text(const model_loader *job)
{
    return receive(job, job->scratch, MOST_NAME_BYTES, 1, &(size_t){0});
}

static void warn(model_loader *job, const char *cause)
{
    if (!job->warning)
        job->warning =
            sr_arena_printf(job->arena, "the model \"%s\" is missing some of its look: %s", job->path, cause);
}

static void warn_of_absence(model_loader *job, const char *name)
{
    sr_file_log_note(sr_path_beside(job->scratch, job->path, name));
    warn(job, sr_arena_printf(job->scratch, "\"%s\" is not beside it", name));
}

static const sr_image *load_image(model_loader *job, const char *name, sr_bytes bytes)
{
    sr_error error = {0};
    const bool embedded = bytes.size || !*name;
    const char *file = embedded ? "its embedded texture" : sr_model_find(job->scratch, job->path, name);
    const sr_image *image = NULL;
    if (!file)
        warn_of_absence(job, name);
    else if (embedded || sr_file_read(job->scratch, file, SR_MAX_MODEL_FILE_BYTES, SR_NOWHERE, &bytes, &error))
        image = sr_image_decode(job->arena, bytes, file, SR_NOWHERE, &error);
    if (error.status == SR_SYSTEM_FAILURE)
        sr_error_set(&job->refusal, error.status, SR_NOWHERE, "%s", error.message);
    else if (error.status != SR_OK)
        warn(job, error.message);
    /* glTF says that colour profiles must be ignored. */
    return image && sr_path_has_extension(job->path, ".gltf .glb") ? image->stored : image;
}

/* NULL if it hides nothing. */
static const sr_image *as_opacity(sr_arena *arena, model_image *source, sr_channel channel)
{
    const sr_image *image = source->by_channel[SR_FROM_ALPHA];
    if (!image || channel == SR_FROM_ALPHA || (channel == SR_FROM_ALPHA_OR_GREY && image->has_alpha))
        return image && image->has_alpha ? image : NULL;
    channel = channel < SR_FROM_GREY ? channel : SR_FROM_GREY;
    if (!source->by_channel[channel]) {
        const size_t numbers = (size_t)image->width * (size_t)image->height * 4;
        uint16_t *rgba = sr_arena_copy(arena, image->stored->rgba, numbers * sizeof *rgba);
        for (uint16_t *texel = rgba; texel < rgba + numbers; texel += 4)
            texel[3] = channel == SR_FROM_GREY ? (uint16_t)((54 * texel[0] + 183 * texel[1] + 19 * texel[2]) / 256)
                                               : texel[channel];
        sr_image *copy = sr_arena_copy(arena, image, sizeof *image);
        copy->has_alpha = true;
        copy->rgba = rgba;
        source->by_channel[channel] = copy;
    }
    return source->by_channel[channel];
}

static bool receive_parts(model_loader *job, sr_mesh *mesh, size_t image_count)
{
    const sr_imported_part *sent = receive(job, job->scratch, MOST_PARTS, sizeof *sent, &mesh->part_count);
    if (!sent || image_count > SR_MAP_COUNT * mesh->part_count)
        return false;
    model_image *images = sr_arena_alloc(job->scratch, image_count + 1, sizeof *images);
    for (size_t i = 1; i <= image_count; i++) {
        const char *name = receive_text(job);
        sr_bytes bytes = {0};
        if (!name || !(bytes.data = receive(job, job->scratch, SR_MAX_MODEL_FILE_BYTES, 1, &bytes.size)))
            return false;
        images[i].by_channel[SR_FROM_ALPHA] = load_image(job, name, bytes);
    }
    sr_mesh_part *parts = sr_arena_alloc(job->arena, mesh->part_count, sizeof *parts);
    size_t covered = 0;
    for (size_t i = 0; i < mesh->part_count; covered += parts[i++].count) {
        parts[i] = sent[i].part;
        if (parts[i].first != covered || parts[i].count > mesh->triangle_count)
            return false;
        for (int role = 0; role < SR_MAP_COUNT; role++) {
            model_image *image = &images[sent[i].images[role] <= image_count ? sent[i].images[role] : 0];
            parts[i].maps[role].image = role == SR_OPACITY_MAP ? as_opacity(job->arena, image, sent[i].opacity_channel)
                                                               : image->by_channel[SR_FROM_ALPHA];
        }
        /* The map marks the few places that glow; without it the whole surface would. */
        if (sent[i].images[SR_EMISSIVE_MAP] && !parts[i].maps[SR_EMISSIVE_MAP].image)
            memset(parts[i].emissive, 0, sizeof parts[i].emissive);
    }
    mesh->parts = parts;
    return covered == mesh->triangle_count;
}

/* NULL if the child died, or sent what it could only have made from damaged memory. */
static sr_mesh *receive_mesh(model_loader *job, size_t image_count)
{
    size_t vertex_count = 0, triangle_count = 0;
    const char *missing = receive_text(job);
    const sr_vertex *vertices = receive(job, job->arena, (size_t)3 * SR_MAX_TRIANGLES, sizeof *vertices, &vertex_count);
    const uint32_t *corners = receive(job, job->arena, SR_MAX_TRIANGLES, 3 * sizeof *corners, &triangle_count);
    if (!missing || !vertices || !corners)
        return NULL;
    for (size_t i = 0; i < 3 * triangle_count; i++)
        if (corners[i] >= vertex_count)
            return NULL;
    sr_mesh *mesh = sr_mesh_new(job->arena, vertices, vertex_count, (const uint32_t(*)[3])corners, triangle_count);
    if (*missing)
        warn_of_absence(job, missing);
    if (!receive_parts(job, mesh, image_count))
        return NULL;
    mesh->warning = job->warning;
    return mesh;
}

static void receive_model(void *context, FILE *in)
{
    model_loader *job = context;
    sr_import_header header;
    job->in = in;
    if (fread(&header, sizeof header, 1, in) != 1)
        return;
    for (size_t i = 0; i < header.file_count; i++) {
        const char *path = receive_text(job);
        if (!path)
            return;
        sr_file_log_note(path);
    }
    job->refusal = header.error;
    job->mesh = header.error.status == SR_OK ? receive_mesh(job, header.image_count) : NULL;
}

static void send_model(void *context, FILE *out)
{
    const model_loader *job = context;
    sr_model_import(job->path, job->bytes, out);
}

static const void *decode_model(sr_arena *arena, sr_bytes bytes, const char *path, sr_where where, sr_error *error)
{
    if (!sr_path_has_extension(path, ".obj .gltf .glb .ply .stl"))
        return sr_fail_null(error, SR_BAD_INPUT, where,
                            "\"%s\" is not a model: it must end in .obj, .gltf, .glb, .ply or .stl", path);
    model_loader job = {arena, sr_arena_new(), path, bytes};
    const char *failure = sr_child_run(&(sr_child_job){send_model, receive_model, &job, memory_for(path, bytes.size)});
    sr_arena_free(&job.scratch);
    if (failure)
        sr_error_set(&job.refusal, SR_SYSTEM_FAILURE, SR_NOWHERE, "%s", failure);
    /* The child may have met this process's own limit on memory before the one for models. */
    const bool died = !failure && !job.mesh && (job.refusal.status == SR_OK || job.refusal.out_of_memory);
    if (died && !sr_memory_available(memory_for(path, bytes.size)))
        sr_out_of_memory();
    if (died) {
        job.refusal = (sr_error){0};
        sr_error_set(&job.refusal, SR_BAD_INPUT, SR_NOWHERE,
                     "it is damaged, or too large for the limits on memory and time");
    }
    if (job.refusal.status == SR_OK)
        return job.mesh;
    return sr_fail_null(error, job.refusal.status, where, "cannot read the model \"%s\": %.600s", path,
                        job.refusal.message);
}

const sr_mesh *sr_store_mesh(sr_store *store, const char *path, sr_where where, sr_error *error)
{
    const sr_mesh *mesh = sr_store_load(store, decode_model, path, where, error);
    if (mesh && mesh->warning)
        sr_store_warn(store, mesh->warning);
    return mesh;
}
