#include "cli/batch/render_digest.h"

#include <inttypes.h>
#include <string.h>

static sr_digest with_frames(sr_arena *arena, sr_digest chain, const sr_job *job)
{
    for (size_t i = 0; job->frames && i < job->frame_count; i++) {
        const bool inside_run = i && i + 1 < job->frame_count && job->frames[i + 1] - job->frames[i - 1] == 2;
        if (!inside_run)
            chain = sr_digest_text(chain, sr_arena_printf(arena, "%zu %" PRId64, i, job->frames[i]));
    }
    return chain;
}

bool sr_render_digest_of(sr_arena *arena, const sr_scene_options *options, const sr_scene_facts *facts,
                         const sr_job *job, sr_render_digest *render_digest, sr_error *error)
{
    const char *const texts[] = {
        job->provenance.comment, /* the version, the scene's tree, the seed and the params */
        options->zoom,
        options->size && strchr(options->size, ':') ? "filled" : NULL,
        options->texture,
        options->background,
        options->over,
        job->timecode,
        sr_arena_printf(arena, "%d %" PRId64, job->depth_10, job->first_number),
        sr_arena_printf(arena, "%dx%d %d %d %d", job->sheet.columns, job->sheet.rows, job->sheet.padding,
                        job->sheet.power_of_two, job->sheet.trimmed),
        job->codec,
        job->preset,
        job->settings.gl == SR_GL_GPU ? "gpu" : NULL, /* the other sources draw the same pixels */
        sr_arena_printf(arena, "%d %d %d %d %" PRId64 " %d %d", facts->width, facts->height, facts->fps_numerator,
                        facts->fps_denominator, facts->frames, facts->transparent, facts->loops),
        sr_arena_printf(arena, "%a %d %d %d %d %d %d", job->still_seconds, (int)job->settings.quality,
                        job->settings.supersample, job->settings.premultiplied, job->matte, job->depth_16, job->crf),
    };
    sr_digest chain = {0};
    for (size_t i = 0; i < SR_COUNT(texts); i++)
        chain = sr_digest_text(chain, texts[i] ? texts[i] : "");
    for (size_t i = 0; job->aovs && i < job->output_count; i++)
        chain = sr_digest_text(chain, sr_arena_printf(arena, "%d", (int)job->aovs[i]));
    for (size_t i = 0; i < facts->input_count; i++) {
        sr_digest content;
        if (!sr_digest_file(facts->inputs[i], &content))
            return sr_fail(error, SR_BAD_INPUT, (sr_where){facts->inputs[i]},
                           "the scene read this file, but it can no longer be read");
        chain = sr_digest_text(chain, content.hex);
    }
    *render_digest = (sr_render_digest){chain, with_frames(arena, chain, job)};
    return true;
}
