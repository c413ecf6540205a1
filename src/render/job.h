/* What one render is to make, and how. */
#pragma once

#include "base/aov.h"
#include "media/parts/part.h"
#include "media/provenance.h"
#include "media/sheet/sheet.h"
#include "render/context.h"

typedef enum {
    SR_STAGE_SIMULATE,
    SR_STAGE_PROJECT,
    SR_STAGE_RASTERISE,
    SR_STAGE_COMPOSE,
    SR_STAGE_ENCODE,
    SR_STAGE_COUNT
} sr_stage;

typedef struct {
    const char *const *outputs;
    const sr_aov *aovs; /* what each of them holds; NULL if none is a pass */
    size_t output_count;
    const int64_t *frames; /* rising; NULL for one still at `still_seconds` */
    size_t frame_count;
    double still_seconds;
    sr_render_settings settings; /* its `gl` is the render context's, if there is one */
    bool matte;
    bool depth_16, depth_10;
    bool previews;        /* an output that holds no alpha gets a transparent clip laid over its footage, or a colour */
    const char *timecode; /* of the clip's frame 0, or NULL */
    int64_t first_number; /* of that frame's file in a sequence */
    const char *codec, *preset;
    int crf; /* negative for the default */
    sr_sprite_sheet sheet;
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

static inline sr_aov sr_job_aov(const sr_job *job, size_t output)
{
    return job->aovs ? job->aovs[output] : SR_BEAUTY;
}
