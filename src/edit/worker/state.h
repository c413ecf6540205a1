/* All that a worker keeps from one request to the next. It is the `state` of the requests that it answers. */
#pragma once

#include "base/file_log.h"
#include "edit/route.h"
#include "edit/worker/staging.h"
#include "load/scene.h"
#include "render/context.h"
#include "render/renderer.h"
#include "render/soundtrack.h"

typedef struct {
    sr_render_context *context;
    sr_scene *scene;        /* the last that loaded, or NULL */
    uint64_t source_hash;   /* of its text and options, but for its size */
    sr_arena *arena;        /* lasts as long as it does */
    const sr_file_log *log; /* of loading it */

    /* These belong to that scene, and are made when first needed. */
    sr_inspector *inspector;
    sr_soundtrack *soundtrack;
    json_t *facts;
    const int *cue_indices;
    sr_staged_scene staged;
    sr_renderer *renderer;
    sr_quality quality; /* the renderer's */
} sr_worker_state;

typedef struct {
    const char *path;
    sr_scene_options options;
    bool any_size; /* a scene that was loaded at another size will do, if it can be drawn at this one */
} sr_scene_source;

/* Reads a request's `path`, `sets`, `background` and any `text`. The source borrows from the request. */
bool sr_scene_source_read(sr_request *request, sr_scene_source *source, sr_error *error);

/* Loads the scene, unless it is the one at hand and none of its files has changed. A failure keeps the one at hand. */
bool sr_worker_load(sr_worker_state *worker, const sr_scene_source *source, sr_error *error);
void sr_worker_unload(sr_worker_state *worker);

/* Draws a moment as 8-bit RGBA, which lasts until the next call. `worker->staged` is then what was drawn. */
const uint8_t *sr_worker_draw(sr_worker_state *worker, const sr_scene_staging *staging, sr_quality quality,
                              double seconds, sr_error *error);
