#include "edit/worker/frame.h"

#include "edit/worker/cue_origins.h"
#include "edit/worker/facts.h"
#include "edit/worker/handles.h"
#include "edit/worker/numbers.h"
#include "edit/worker/state.h"
#include "media/encode/jpeg_encoder.h"
#include "media/encode/png_encoder.h"

#include <endian.h>

enum { LONGEST_SIDE = 16384, MOVING_JPEG_QUALITY = 90 };

typedef struct {
    sr_scene_source source;
    sr_scene_staging staging;
    double frame;
    bool exact, draft, describes;
} frame_request;

static bool read_frame_request(sr_request *request, frame_request *self, sr_error *error)
{
    *self = (frame_request){0};
    double within[2], *eye = self->staging.camera.position, *target = self->staging.camera.look_at;
    const char *quality = NULL;
    int describes = 0;
    if (!sr_scene_source_read(request, &self->source, error) ||
        !sr_request_unpack(request, error, "{sF s[FF] ss s?o s?b}", "frame", &self->frame, "within", &within[0],
                           &within[1], "quality", &quality, "hidden", &self->staging.hidden, "describe", &describes))
        return false;
    self->staging.camera.given = json_is_object(json_object_get(request->body, "camera"));
    if (self->staging.camera.given &&
        !sr_request_unpack(request, error, "{s{s[FFF] s[FFF] s?F s?F}}", "camera", "position", &eye[0], &eye[1],
                           &eye[2], "lookAt", &target[0], &target[1], &target[2], "fov", &self->staging.camera.fov,
                           "height", &self->staging.camera.height))
        return false;
    for (int i = 0; i < 2; i++)
        self->source.options.within[i] = (int)fmin(fmax(within[i], 1), LONGEST_SIDE);
    self->exact = strcmp(quality, "exact") == 0;
    self->draft = strcmp(quality, "draft") == 0;
    self->describes = describes;
    self->source.any_size = !self->exact;
    return true;
}

static json_int_t count_particles(const sr_inspector *inspector)
{
    size_t count = 0;
    const sr_slice *slices = sr_sim_slices(inspector->sim, &count);
    if (inspector->drawn) {
        slices = inspector->drawn->slices.items;
        count = inspector->drawn->slices.count;
    }
    json_int_t alive = 0;
    sr_sample sample;
    for (size_t i = 0; i < count; i++)
        alive += sr_slice_count_alive(&slices[i], &sample);
    return alive;
}

static sr_bytes encode(sr_request *request, const uint8_t *rgba, bool exact)
{
    const sr_worker_state *worker = request->state;
    const sr_scene_facts *facts = &worker->staged.scene.facts;
    sr_bytes file = {0};
    /* Where there is no JPEG library, a PNG does as well. */
    if (!exact && !facts->transparent &&
        sr_jpeg_encode(request->arena, rgba, facts->width, facts->height, MOVING_JPEG_QUALITY, &file, &(sr_error){0}))
        return file;
    return sr_png_encode_fast(request->arena, rgba,
                              &(sr_clip){facts->width, facts->height, .transparent = facts->transparent},
                              sr_render_context_pool(worker->context));
}

static sr_bytes join(sr_arena *arena, json_t *info, sr_bytes picture)
{
    const sr_bytes text = sr_rounded_json_bytes(arena, info);
    const size_t size = text.size;
    const uint32_t length = htole32((uint32_t)size);
    uint8_t *bytes = sr_arena_alloc(arena, sizeof length + size + picture.size, 1);
    memcpy(mempcpy(mempcpy(bytes, &length, sizeof length), text.data, size), picture.data, picture.size);
    return (sr_bytes){bytes, sizeof length + size + picture.size};
}

bool sr_answer_frame(sr_request *request, sr_error *error)
{
    sr_worker_state *worker = request->state;
    frame_request wanted;
    sr_render_context_expect_drawing(worker->context);
    if (!read_frame_request(request, &wanted, error) || !sr_worker_load(worker, &wanted.source, error))
        return false;
    const sr_scene *scene = worker->scene;
    sr_scene_staging *staging = &wanted.staging;
    staging->width = scene->full_width;
    staging->height = scene->full_height;
    sr_size_within(wanted.source.options.within, &staging->width, &staging->height);
    const int64_t frame = (int64_t)fmin(fmax(wanted.frame, 0), (double)scene->facts.frames - 1);
    const double seconds = sr_frame_seconds(&scene->facts, frame), started = sr_clock_seconds();
    const uint8_t *rgba = sr_worker_draw(worker, staging, wanted.draft ? SR_DRAFT : SR_NORMAL, seconds, error);
    if (!rgba)
        return false;
    const double milliseconds = (sr_clock_seconds() - started) * 1000;

    if (!worker->cue_indices)
        worker->cue_indices = sr_cue_indices(scene, worker->arena);
    json_t *info =
        sr_json_pack("{sI si si so so sI so}", "frame", (json_int_t)frame, "width", staging->width, "height",
                     staging->height, "view", sr_view_json(&worker->staged.scene, seconds), "handles",
                     sr_handles_json(scene, worker->cue_indices, seconds), "particles",
                     count_particles(worker->inspector), "milliseconds", sr_json_rounded("%.1f", milliseconds));
    if (wanted.describes && !worker->facts)
        worker->facts = sr_facts_json(scene, wanted.source.options.text, request->arena);
    if (wanted.describes)
        sr_json_add(info, "facts", json_incref(worker->facts));
    request->bytes = join(request->arena, info, encode(request, rgba, wanted.exact));
    return true;
}
