/* From a scene to its outputs: simulating, drawing and encoding run at once. */
#pragma once

#include "draw/view/settings.h"
#include "load/scene.h"
#include "media/parts/part.h"
#include "media/provenance.h"
#include "render/context.h"

typedef enum { SR_STAGE_SIMULATE, SR_STAGE_RASTERISE, SR_STAGE_COMPOSE, SR_STAGE_ENCODE, SR_STAGE_COUNT } sr_stage;

typedef struct {
    const char *const *outputs;
    size_t output_count;
    const int64_t *frames; /* rising; NULL for one still at `still_seconds` */
    size_t frame_count;
    double still_seconds;
    sr_render_settings settings; /* its `gl` is the render context's, if there is one */
    bool matte;
    bool depth_16;
    const char *codec, *preset;
    int crf; /* negative for the default */
    sr_provenance provenance;
    sr_part_place part; /* if its movies are to be joined to others */
    int threads;
    sr_gl_renderer *renderer; /* if not NULL, receives what drew the frames */
    /* Called on the caller's thread with 0 and then after each frame. Returning false abandons the render. */
    bool (*progress)(void *context, size_t frames_done);
    /* Besides the outputs, or in their place: borrows each frame as 8-bit RGBA, top row first. Any thread may call. */
    void (*take_frame)(void *context, size_t item, const uint8_t *rgba);
    void *context;
    sr_render_context *render_context; /* NULL for one that lasts this render alone */
} sr_job;

/* False if every output is sound alone: such a render draws nothing and needs no GL. */
bool sr_job_draws(const sr_job *job);

/* Whether the outputs can hold the job, which sr_render also asks. Touches nothing. */
bool sr_render_check(const sr_scene *scene, const sr_job *job, sr_error *error);

/* `busy_seconds` receives the time that each stage spent working. If the render fails or is abandoned (which
 * leaves error->status SR_OK), no movie is replaced and no partial file remains. */
bool sr_render(const sr_scene *scene, const sr_job *job, double busy_seconds[SR_STAGE_COUNT], sr_error *error);
