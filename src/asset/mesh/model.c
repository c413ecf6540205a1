/* Loads a model through a child process, so that a broken file can neither crash this one nor use up its memory. */
#include "asset/mesh/import.h"
#include "base/errand.h"
#include "base/file_log.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_SECONDS = 120, MOST_PARTS = 100 * 1000, MOST_EMBEDDED_BYTES = 640 << 20 };
#define MOST_BYTES ((rlim_t)4 << 30)

typedef struct {
    sr_arena *arena, *scratch;
    const char *path;
    FILE *in;
    const char *warning;
} receiving;

static void lower_limit(int resource, rlim_t most)
{
    struct rlimit limit = {0};
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur > most)
        setrlimit(resource, &(struct rlimit){most, most});
}

/* A binary model may be a small index of large buffers; any other needs memory in step with its own size. */
static rlim_t memory_for(const char *format, size_t file_bytes)
{
    const rlim_t in_step = ((rlim_t)256 << 20) + (rlim_t)file_bytes * 128;
    return strncasecmp(format, "gl", 2) == 0 || in_step > MOST_BYTES ? MOST_BYTES : in_step;
}

_Noreturn static void run_child(const char *path, const char *format, size_t file_bytes, int pipe_end)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    const int quiet = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (quiet >= 0 && pipe_end > STDERR_FILENO) {
        dup2(quiet, STDOUT_FILENO);
        dup2(quiet, STDERR_FILENO);
    }
    /* Or it would hold open what belongs to others: a host's files, and the pipe of a load on another thread. */
    if (pipe_end > STDERR_FILENO) {
        pipe_end = dup2(pipe_end, STDERR_FILENO + 1);
        closefrom(STDERR_FILENO + 2);
    }
    char pages[32] = "";
    FILE *usage = fopen("/proc/self/statm", "re"), *out = fdopen(pipe_end, "wb");
    if (usage && fgets(pages, sizeof pages, usage))
        lower_limit(RLIMIT_AS,
                    strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + memory_for(format, file_bytes));
    lower_limit(RLIMIT_CPU, MOST_SECONDS);
    lower_limit(RLIMIT_CORE, 0);
    if (out) {
        sr_model_import(path, format, out);
        fflush(out);
    }
    _exit(0);
}

static void *receive(const receiving *job, sr_arena *arena, size_t count, size_t size)
{
    void *items = sr_arena_alloc(arena, count, size);
    return fread(items, size, count, job->in) == count ? items : NULL;
}

static void warn(receiving *job, const char *cause)
{
    if (!job->warning)
        job->warning =
            sr_arena_printf(job->arena, "the model \"%s\" is missing some of its look: %s", job->path, cause);
}

static void warn_of_absence(receiving *job, const char *name)
{
    sr_file_log_note(sr_path_beside(job->scratch, job->path, name));
    warn(job, sr_arena_printf(job->scratch, "\"%s\" is not beside it", name));
}

static const sr_image *load_texture(receiving *job, const char *name, sr_bytes bytes)
{
    sr_error error = {0};
    const char *file = bytes.size ? "its embedded texture" : sr_model_find(job->scratch, job->path, name);
    const sr_image *image = NULL;
    if (!file)
        warn_of_absence(job, name);
    else if (bytes.size || sr_file_read(job->scratch, file, MOST_EMBEDDED_BYTES, SR_NOWHERE, &bytes, &error))
        image = sr_image_decode(job->arena, bytes, file, SR_NOWHERE, &error);
    if (error.status != SR_OK)
        warn(job, error.message);
    return image;
}

static bool receive_parts(receiving *job, sr_mesh *mesh, size_t count)
{
    typedef struct {
        const char *name;
        const sr_image *image;
    } texture;
    texture *textures = sr_arena_alloc(job->scratch, count, sizeof *textures);
    sr_mesh_part *parts = sr_arena_alloc(job->arena, count, sizeof *parts);
    size_t covered = 0, texture_count = 0;
    for (size_t i = 0; i < count; i++) {
        sr_imported_part sent;
        if (fread(&sent, sizeof sent, 1, job->in) != 1 || sent.embedded_bytes > MOST_EMBEDDED_BYTES ||
            sent.part.first != covered || sent.part.count > mesh->triangle_count)
            return false;
        const sr_bytes bytes = {receive(job, job->scratch, sent.embedded_bytes, 1), sent.embedded_bytes};
        if (!bytes.data)
            return false;
        sent.texture[sizeof sent.texture - 1] = '\0';
        size_t known = 0;
        while (known < texture_count && strcmp(textures[known].name, sent.texture) != 0)
            known++;
        if (known == texture_count)
            textures[texture_count++] = (texture){sr_arena_printf(job->scratch, "%s", sent.texture),
                                                  sent.texture[0] ? load_texture(job, sent.texture, bytes) : NULL};
        parts[i] = sent.part;
        parts[i].texture = textures[known].image;
        covered += parts[i].count;
    }
    mesh->parts = parts;
    mesh->part_count = count;
    return covered == mesh->triangle_count;
}

/* NULL if the child died, or sent what it could only have made from damaged memory. */
static sr_mesh *receive_mesh(receiving *job, const sr_import_header *header)
{
    if (header->triangle_count > SR_MAX_TRIANGLES || header->vertex_count > 3 * header->triangle_count ||
        header->part_count > MOST_PARTS)
        return NULL;
    const sr_vertex *vertices = receive(job, job->arena, header->vertex_count, sizeof *vertices);
    const uint32_t *corners = receive(job, job->arena, 3 * header->triangle_count, sizeof *corners);
    if (!vertices || !corners)
        return NULL;
    for (size_t i = 0; i < 3 * header->triangle_count; i++)
        if (corners[i] >= header->vertex_count)
            return NULL;
    sr_mesh *mesh =
        sr_mesh_new(job->arena, vertices, header->vertex_count, (const uint32_t(*)[3])corners, header->triangle_count);
    if (header->missing[0])
        warn_of_absence(job, header->missing);
    if (!receive_parts(job, mesh, header->part_count))
        return NULL;
    mesh->warning = job->warning;
    return mesh;
}

static void log_opened(const sr_import_header *header)
{
    const char *end = header->opened + sizeof header->opened;
    for (const char *path = header->opened; path < end && *path && memchr(path, 0, (size_t)(end - path));
         path += strlen(path) + 1)
        sr_file_log_note(path);
}

static const char *format_of(const char *path)
{
    static const char *const formats[] = {"obj", "gltf", "glb", "ply", "stl"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < SR_COUNT(formats); i++)
        if (strcasecmp(dot + 1, formats[i]) == 0)
            return formats[i];
    return NULL;
}

static const void *decode_model(sr_arena *arena, sr_bytes bytes, const char *path, sr_where where, sr_error *error)
{
    const char *format = format_of(path);
    if (!format) {
        sr_error_set(error, SR_BAD_INPUT, where,
                     "\"%s\" is not a model: it must end in .obj, .gltf, .glb, .ply or .stl", path);
        return NULL;
    }
    sr_errand_finish();
    int ends[2] = {-1, -1};
    const pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0) {
        close(ends[0]);
        run_child(path, format, bytes.size, ends[1]);
    }
    receiving job = {arena, sr_arena_new(), path, child > 0 ? fdopen(ends[0], "rb") : NULL};
    if (!job.in)
        sr_error_set(error, SR_SYSTEM_FAILURE, where, "cannot start reading \"%s\": %s", path, strerror(errno));
    close(ends[1]);
    const sr_import_header *header = job.in ? receive(&job, job.scratch, 1, sizeof *header) : NULL;
    if (header)
        log_opened(header);
    const bool refused = header && header->error.status != SR_OK;
    const sr_mesh *mesh = header && !refused ? receive_mesh(&job, header) : NULL;
    if (!mesh)
        sr_error_set(error, SR_BAD_INPUT, where, "cannot read the model \"%s\": %.600s", path,
                     refused ? header->error.message : "it is damaged, or too large for the limits on memory and time");
    if (job.in)
        fclose(job.in);
    else
        close(ends[0]);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    sr_arena_free(&job.scratch);
    return mesh;
}

const sr_mesh *sr_store_mesh(sr_store *store, const char *path, sr_where where, sr_error *error)
{
    return sr_store_load(store, decode_model, path, where, error);
}
