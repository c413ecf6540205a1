#include "edit/worker/state.h"

#include "base/hash64.h"

bool sr_scene_source_read(sr_request *request, sr_scene_source *source, sr_error *error)
{
    *source = (sr_scene_source){.options.cache = request->session->cache};
    sr_scene_options *options = &source->options;
    json_t *sets = NULL;
    const char *text = NULL;
    if (!sr_request_unpack(request, error, "{ss s?s% s?o s?s}", "path", &source->path, "text", &text,
                           &options->text.size, "sets", &sets, "background", &options->background))
        return false;
    options->text.data = (const uint8_t *)text;
    const char **texts = sr_arena_alloc(request->arena, json_array_size(sets) + 1, sizeof *texts);
    for (size_t i = 0; i < json_array_size(sets); i++)
        if (json_is_string(json_array_get(sets, i)))
            texts[options->set_count++] = json_string_value(json_array_get(sets, i));
    options->sets = texts;
    return true;
}

static uint64_t hash_source(const sr_scene_source *source)
{
    const sr_scene_options *options = &source->options;
    uint64_t hash =
        sr_fold_bytes(sr_fold_text(options->unframed, source->path), options->text.data, options->text.size);
    for (size_t i = 0; i < options->set_count; i++)
        hash = sr_fold_text(hash, options->sets[i]);
    return sr_fold_text(sr_fold(hash, options->text.data != NULL), options->background ? options->background : "");
}

static bool has_size_for(const sr_scene *scene, const sr_scene_source *source)
{
    int width = scene->full_width, height = scene->full_height;
    if (source->options.within[0])
        sr_size_within(source->options.within, &width, &height);
    return source->any_size || (width == scene->facts.width && height == scene->facts.height);
}

void sr_worker_unload(sr_worker_state *worker)
{
    sr_renderer_free(&worker->renderer);
    sr_staged_scene_release(&worker->staged);
    sr_inspector_free(&worker->inspector);
    sr_soundtrack_free(&worker->soundtrack);
    json_decref(worker->facts);
    sr_scene_free(&worker->scene);
    sr_arena_free(&worker->arena);
    *worker = (sr_worker_state){worker->context};
}

bool sr_worker_load(sr_worker_state *worker, const sr_scene_source *source, sr_error *error)
{
    const uint64_t hash = hash_source(source);
    if (worker->scene && hash == worker->source_hash && has_size_for(worker->scene, source) &&
        !sr_file_log_is_stale(worker->log))
        return true;
    /* The scene may point into these. */
    sr_arena *arena = sr_arena_new();
    sr_scene_options options = source->options;
    if (options.text.data)
        options.text.data = sr_arena_copy(arena, options.text.data, options.text.size);
    const char **sets = sr_arena_alloc(arena, options.set_count + 1, sizeof *sets);
    for (size_t i = 0; i < options.set_count; i++)
        sets[i] = sr_arena_text(arena, options.sets[i]);
    options.sets = sets;
    options.background = sr_arena_text(arena, options.background);

    const sr_file_log *log = sr_file_log_open(arena);
    sr_scene *scene = sr_scene_load(sr_arena_text(arena, source->path), &options, error);
    sr_file_log_close(log);
    if (!scene) {
        sr_arena_free(&arena);
        return false;
    }
    sr_worker_unload(worker);
    *worker = (sr_worker_state){worker->context, scene, hash, arena, log};
    return true;
}

const uint8_t *sr_worker_draw(sr_worker_state *worker, const sr_scene_staging *staging, sr_quality quality,
                              double seconds, sr_error *error)
{
    sr_pool *pool = sr_render_context_pool(worker->context);
    if (!worker->inspector)
        worker->inspector = sr_inspector_new(worker->scene, true, pool);
    if (!sr_inspector_seek(worker->inspector, seconds, error)) {
        sr_inspector_free(&worker->inspector);
        return NULL;
    }
    if (!worker->renderer || quality != worker->quality || !sr_staged_scene_matches(&worker->staged, staging)) {
        sr_renderer_free(&worker->renderer);
        sr_rasteriser *rasteriser = sr_render_context_fresh_rasteriser(worker->context, error);
        if (!rasteriser)
            return NULL;
        sr_staged_scene_make(&worker->staged, worker->scene, staging);
        worker->renderer = sr_renderer_new((sr_render_settings){quality, 1}, rasteriser, pool);
        worker->quality = quality;
    }
    worker->inspector->drawn = sr_staged_scene_select(&worker->staged, worker->inspector->sim);
    return sr_renderer_draw(worker->renderer, &worker->staged.scene, worker->inspector, error);
}
