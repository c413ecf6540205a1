#include "edit/worker/thumbnail.h"

#include "base/build_hash.h"
#include "base/confine.h"
#include "base/hash64.h"
#include "edit/worker/state.h"
#include "load/document.h"
#include "media/encode/jpeg_encoder.h"
#include "media/output.h"
#include "scene/compile.h"
#include "sim/gas/gas.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 160, HEIGHT = 90, FRAMES = 16, JPEG_QUALITY = 85, MOST_FILE_BYTES = 1 << 20, DAYS_KEPT = 30 };
enum { ROW_BYTES = 4 * WIDTH, FRAME_BYTES = ROW_BYTES * HEIGHT };
enum { MOST_CELLS = 64, BRIEF_SECONDS = 2, SECONDS_TO_FILL = 3, LONGEST_WHOLE_SECONDS = 25 };
static const double LIVELY_SHARE = 0.15;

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
    static const char *const coarse[] = {"detail=0.3"};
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
            effect->gases[gas]->detail = 1;
        }
    }
    return true;
}

/* ---- Drawing ---- */

typedef struct {
    double from, seconds;
} clip_span;

/* Frames from evenly spaced moments, each over black and in the middle of its own WIDTH by HEIGHT. */
static const uint8_t *draw_strip(sr_request *request, clip_span span, sr_error *error)
{
    sr_worker_state *worker = request->state;
    const sr_staging staging = {worker->scene->facts.width, worker->scene->facts.height};
    const ptrdiff_t left = (WIDTH - staging.width) / 2, top = (HEIGHT - staging.height) / 2;
    uint8_t *strip = sr_arena_alloc(request->arena, FRAMES, FRAME_BYTES);
    for (ptrdiff_t i = 0; i < FRAMES; i++) {
        const double seconds = span.from + span.seconds * (double)i / FRAMES;
        const uint8_t *from = sr_worker_draw(worker, &staging, SR_NORMAL, seconds, error);
        if (!from)
            return NULL;
        for (ptrdiff_t y = 0; y < staging.height; y++) {
            uint8_t *to = strip + i * FRAME_BYTES + (top + y) * ROW_BYTES + left * 4;
            for (int x = 0; x < staging.width; x++, from += 4, to += 4)
                for (int channel = 0; channel < 3; channel++)
                    to[channel] = (uint8_t)(from[channel] * from[3] / UINT8_MAX);
        }
    }
    return strip;
}

/* The part of a strip's span in which the picture differs much from its first, which is as a rule empty. */
static clip_span liveliest_part(const uint8_t *strip, clip_span span)
{
    double changes[FRAMES] = {0}, most = 0;
    for (ptrdiff_t i = 1; i < FRAMES; i++) {
        for (ptrdiff_t byte = 0; byte < FRAME_BYTES; byte++)
            changes[i] += abs(strip[i * FRAME_BYTES + byte] - strip[byte]);
        most = fmax(most, changes[i]);
    }
    int first = 1, last = FRAMES - 1;
    while (changes[first] < most * LIVELY_SHARE)
        first++;
    while (changes[last] < most * LIVELY_SHARE)
        last--;
    const double step = span.seconds / FRAMES;
    return (clip_span){span.from + (first - 0.75) * step, (last - first + 1.25) * step};
}

/* An effect that goes on is shown near its own speed once it is under way, and so is the middle of a show. One that
 * plays once is shown whole, without the stillness at either end. */
static const uint8_t *draw_best_strip(sr_request *request, sr_error *error)
{
    const sr_scene *scene = ((sr_worker_state *)request->state)->scene;
    const double length = sr_frame_seconds(&scene->facts, scene->facts.frames), brief = fmin(length, BRIEF_SECONDS);
    const sr_effect_instance *middle = &scene->instances.items[scene->instances.count / 2];
    if (scene->loop || scene->top->prewarm > 0)
        return draw_strip(request, (clip_span){0, brief}, error);
    if (scene->top->endless || length > LONGEST_WHOLE_SECONDS) {
        const double begin = middle->cue ? fmax(sr_clock_when(scene->clock, sr_instance_begin(middle)), 0) : 0;
        return draw_strip(request, (clip_span){fmin(begin + SECONDS_TO_FILL, length - brief), brief}, error);
    }
    /* A gas would cost as much to run again, and lingers to the end. */
    if (scene->gas_count)
        return draw_strip(request, (clip_span){length * 0.02, fmin(length * 0.7, 2 * BRIEF_SECONDS)}, error);
    const uint8_t *whole = draw_strip(request, (clip_span){0, length}, error);
    return whole ? draw_strip(request, liveliest_part(whole, (clip_span){0, length}), error) : NULL;
}

static bool make_thumbnail(sr_request *request, sr_error *error)
{
    sr_worker_state *worker = request->state;
    const char *builtin = json_string_value(json_object_get(request->body, "builtin"));
    sr_scene_source source = {json_string_value(json_object_get(request->body, "path")), {.within = {WIDTH, HEIGHT}}};
    if ((builtin && !name_builtin(request, builtin, &source, error)) || !load_coarsely(worker, &source, builtin, error))
        return false;
    uint64_t key = sr_fold_text(!builtin, source.path);
    for (size_t i = 0; !builtin && i < worker->log->files.count; i++)
        key = sr_fold_bytes(key, &worker->log->files.items[i].stamp, sizeof(sr_file_stamp));
    if (read_cached(request, key))
        return true;
    const uint8_t *strip = draw_best_strip(request, error);
    if (!strip || !sr_jpeg_encode(request->arena, strip, WIDTH, HEIGHT * FRAMES, JPEG_QUALITY, &request->bytes, error))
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
