#include "edit/worker/thumbnail.h"

#include "base/build_hash.h"
#include "base/confine.h"
#include "base/hash64.h"
#include "edit/worker/strip.h"
#include "load/document.h"
#include "media/encode/jpeg_encoder.h"
#include "media/output.h"
#include "scene/compile.h"
#include "sim/gas/gas.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

enum { JPEG_QUALITY = 85, MOST_FILE_BYTES = 1 << 20, DAYS_KEPT = 30, MOST_CELLS = 72, MOST_DETAIL = 2 };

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

/* ---- Loading ---- */

/* A shell is framed as the effect `shell` frames one. */
static bool name_builtin(sr_request *request, const char *name, sr_scene_source *source, sr_error *error)
{
    const sr_builtin *builtin = sr_builtin_find(name);
    if (!builtin)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "no built-in effect is named \"%s\"", name);
    const char *cued = sr_arena_printf(request->arena, "extends: shell\ncues: [{effect: %s}]", name);
    source->path = name;
    source->options.text = builtin->shell ? (sr_bytes){(const uint8_t *)cued, strlen(cued)} : builtin->text;
    return true;
}

/* The built-in gases have a param that also thins the particles they carry. */
static bool load_coarsely(sr_worker_state *worker, sr_scene_source *source, bool builtin, sr_error *error)
{
    static const char *const coarse[] = {"detail=0.35"};
    if (!sr_worker_load(worker, source, error))
        return false;
    if (builtin && worker->scene->gas_count && sr_find_param(&worker->scene->top->scope, "detail")) {
        source->options.sets = coarse;
        source->options.set_count = 1;
        if (!sr_worker_load(worker, source, error))
            return false;
    }
    /* Nothing has been simulated yet, and no checkpoint will be kept. */
    for (size_t i = 0; i < worker->scene->instances.count; i++) {
        const sr_effect *effect = worker->scene->instances.items[i].effect;
        for (size_t gas = 0; gas < effect->gas_count; gas++) {
            effect->gases[gas]->cells = sr_min_int((int)effect->gases[gas]->cells, MOST_CELLS);
            effect->gases[gas]->detail = sr_min_int((int)effect->gases[gas]->detail, MOST_DETAIL);
        }
    }
    return true;
}

/* ---- The whole ---- */

static bool make_thumbnail(sr_request *request, sr_error *error)
{
    sr_worker_state *worker = request->state;
    const char *builtin = json_string_value(json_object_get(request->body, "builtin"));
    sr_scene_source source = {json_string_value(json_object_get(request->body, "path")),
                              {.within = {SR_STRIP_WIDTH, SR_STRIP_HEIGHT}}};
    if ((builtin && !name_builtin(request, builtin, &source, error)) || !load_coarsely(worker, &source, builtin, error))
        return false;
    uint64_t key = sr_fold_text(!builtin, source.path);
    for (size_t i = 0; !builtin && i < worker->log->files.count; i++)
        key = sr_fold_bytes(key, &worker->log->files.items[i].stamp, sizeof(sr_file_stamp));
    if (read_cached(request, key))
        return true;
    const uint8_t *strip = sr_strip_draw(worker, builtin && sr_builtin_find(builtin)->shell, request->arena, error);
    if (!strip || !sr_jpeg_encode(request->arena, strip, SR_STRIP_WIDTH, SR_STRIP_HEIGHT * SR_STRIP_FRAMES,
                                  JPEG_QUALITY, &request->bytes, error))
        return false;
    keep(request, key);
    return true;
}

bool sr_answer_thumbnail(sr_request *request, sr_error *error)
{
    sr_worker_state *worker = request->state;
    sr_render_context_expect_drawing(worker->context);
    const bool made = make_thumbnail(request, error);
    sr_worker_unload(worker);
    return made;
}
