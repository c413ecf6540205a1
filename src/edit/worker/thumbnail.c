#include "edit/worker/thumbnail.h"

#include "base/build_hash.h"
#include "base/confine.h"
#include "base/hash64.h"
#include "edit/worker/state.h"
#include "load/document.h"
#include "media/encode/jpeg_encoder.h"
#include "media/output.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 160, HEIGHT = 90, FRAMES = 16, JPEG_QUALITY = 85, MOST_FILE_BYTES = 1 << 20, DAYS_KEPT = 30 };
enum { ROW_BYTES = 4 * WIDTH, FRAME_BYTES = ROW_BYTES * HEIGHT };

/* ---- The cache ---- */

static const char *cache_path(const sr_request *request, uint64_t key)
{
    const char *folder = request->session->cache;
    return folder ? sr_arena_printf(request->arena, "%s/thumbnails/%016" PRIx64 ".jpg", folder,
                                    sr_fold(sr_build_hash(), key))
                  : NULL;
}

/* The cache is no input of a scene, and lies outside its folder. */
static bool read_cached(sr_request *request, uint64_t key)
{
    const char *path = cache_path(request, key);
    sr_confinement_lift(true);
    const bool found =
        path && sr_file_read(request->arena, path, MOST_FILE_BYTES, SR_NOWHERE, &request->bytes, &(sr_error){0});
    sr_confinement_lift(false);
    if (found)
        utimensat(AT_FDCWD, path, NULL, 0);
    return found;
}

static void remove_unused(const char *folder)
{
    DIR *listing = opendir(folder);
    struct stat file;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (sr_path_has_extension(entry->d_name, ".jpg") && fstatat(dirfd(listing), entry->d_name, &file, 0) == 0 &&
            difftime(time(NULL), file.st_mtime) > DAYS_KEPT * 24 * 3600)
            unlinkat(dirfd(listing), entry->d_name, 0);
    if (listing)
        closedir(listing);
}

static void keep(const sr_request *request, uint64_t key)
{
    const char *path = cache_path(request, key);
    sr_confinement_lift(true);
    if (path && sr_output_save(&(sr_new_file){path, request->bytes}, 1, &(sr_error){0}))
        remove_unused(sr_path_beside(request->arena, path, "."));
    sr_confinement_lift(false);
}

bool sr_thumbnail_find(sr_request *request, const char *builtin)
{
    return read_cached(request, sr_fold_text(0, builtin));
}

/* ---- Drawing ---- */

/* The stretch of the clip to show. */
static void choose_span(const sr_scene *scene, double *from, double *seconds)
{
    *from = 0;
    *seconds = fmin(sr_frame_seconds(&scene->facts, scene->facts.frames), 4);
}

static bool draw_strip(sr_request *request, sr_error *error)
{
    sr_worker_state *worker = request->state;
    const sr_staging staging = {worker->scene->facts.width, worker->scene->facts.height};
    uint8_t *strip = sr_arena_alloc(request->arena, FRAMES, FRAME_BYTES);
    uint8_t *corner =
        strip + (ptrdiff_t)(HEIGHT - staging.height) / 2 * ROW_BYTES + (ptrdiff_t)(WIDTH - staging.width) / 2 * 4;
    double from = 0, seconds = 0;
    choose_span(worker->scene, &from, &seconds);
    for (ptrdiff_t i = 0; i < FRAMES; i++) {
        const uint8_t *rgba =
            sr_worker_draw(worker, &staging, SR_NORMAL, from + seconds * ((double)i + 0.5) / FRAMES, error);
        if (!rgba)
            return false;
        for (ptrdiff_t y = 0; y < staging.height; y++)
            memcpy(corner + i * FRAME_BYTES + y * ROW_BYTES, rgba + y * staging.width * 4, (size_t)staging.width * 4);
    }
    return sr_jpeg_encode(request->arena, strip, WIDTH, HEIGHT * FRAMES, JPEG_QUALITY, &request->bytes, error);
}

bool sr_answer_thumbnail(sr_request *request, sr_error *error)
{
    sr_worker_state *worker = request->state;
    const char *builtin = json_string_value(json_object_get(request->body, "builtin"));
    sr_scene_source source = {builtin ? builtin : json_string_value(json_object_get(request->body, "path")),
                              {.within = {WIDTH, HEIGHT}}};
    sr_render_context_expect_drawing(worker->context);
    if (!sr_worker_load(worker, &source, error))
        return false;
    uint64_t key = sr_fold_text(0, source.path);
    for (size_t i = 0; !builtin && i < worker->log->files.count; i++)
        key = sr_fold_bytes(key, &worker->log->files.items[i].stamp, sizeof(sr_file_stamp));
    if (read_cached(request, key))
        return true;
    if (!draw_strip(request, error))
        return false;
    keep(request, key);
    return true;
}
