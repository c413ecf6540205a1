#include "check/seam.h"

#include "check/compare/difference.h"
#include "render/pipeline.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint8_t *pixels;
    size_t frame_bytes;
} two_frames;

static void keep_frame(void *context, size_t item, const uint8_t *rgba)
{
    const two_frames *self = context;
    memcpy(self->pixels + item * self->frame_bytes, rgba, self->frame_bytes);
}

bool sr_seam_find(sr_arena *arena, const sr_scene *scene, sr_render_context *render_context, const char **seam,
                  sr_error *error)
{
    const sr_scene_facts *facts = sr_scene_describe(scene);
    /* A loop's time wraps, so its ends always match. Loading has looked for what jumps in order to match them. */
    *seam = sr_arena_text(arena, facts->seam);
    if (facts->loops)
        return true;
    two_frames ends = {.frame_bytes = (size_t)facts->width * (size_t)facts->height * 4};
    ends.pixels = sr_alloc(2, ends.frame_bytes);
    /* On repeat, the first frame stands in for the one that would have followed the last. */
    const sr_job job = {.frames = (const int64_t[]){0, facts->frames},
                        .frame_count = 2,
                        .settings = {SR_NORMAL, 1},
                        .crf = -1,
                        .threads = sr_pool_threads(sr_render_context_pool(render_context)),
                        .take_frame = keep_frame,
                        .context = &ends,
                        .render_context = render_context};
    double busy_seconds[SR_STAGE_COUNT];
    const bool ok = sr_render(scene, &job, busy_seconds, error);
    const sr_picture_pair pair = {ends.pixels, ends.pixels + ends.frame_bytes, facts->width, facts->height};
    if (ok && sr_difference_measure(pair, SR_DEFAULT_TOLERANCE).differs)
        *seam = "the clip does not end as it begins; add \"loop: true\"";
    free(ends.pixels);
    return ok;
}
