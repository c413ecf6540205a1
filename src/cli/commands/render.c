#include "cli/batch/batch.h"
#include "cli/batch/destinations.h"
#include "cli/batch/resume.h"
#include "cli/batch/shard.h"
#include "cli/batch/stale_frames.h"
#include "cli/command.h"
#include "cli/commands/contact_sheet.h"
#include "cli/commands/frames.h"
#include "cli/commands/provenance.h"
#include "cli/commands/stats.h"
#include "cli/commands/watch.h"
#include "cli/flipbook.h"
#include "cli/heap.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "media/sink.h"
#include "render/workers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool check_destinations(sr_arena *arena, const sr_job *job, int64_t clip_frames, const char *stats,
                               sr_error *error)
{
    sr_destinations destinations = {0};
    sr_destinations_add_outputs(arena, &destinations, job, clip_frames, NULL);
    if (stats)
        SR_PUSH(destinations, (sr_destination){stats});
    sr_arena_adopt(arena, destinations.items, free);
    return sr_destinations_check(arena, destinations.items, destinations.count, error) &&
           sr_stats_check_path(arena, stats, error);
}

static bool any_output(const sr_job *job, bool (*takes)(const char *path))
{
    for (size_t i = 0; i < job->output_count; i++)
        if (takes(job->outputs[i]))
            return true;
    return false;
}

/* An option that no output heeds would let someone believe that it had worked. */
static bool check_heeded(const sr_job *job, sr_error *error)
{
    const char *option = job->codec ? "--codec" : job->preset ? "--preset" : job->crf >= 0 ? "--crf" : NULL;
    if (option && !any_output(job, sr_sink_takes_codec))
        return sr_usage_error(error, "%s is for .mp4 and .webm, and no output is one; leave it out", option);
    if (job->timecode && !any_output(job, sr_sink_is_joinable))
        return sr_usage_error(error, "--timecode is for .mov, .mp4, .mkv and .webm, and no output is one; "
                                     "--first-frame numbers a sequence");
    if (job->first_number && !any_output(job, sr_sink_is_sequence))
        return sr_usage_error(error, "--first-frame numbers a sequence such as f/%%04d.png, and no output is one; "
                                     "--frames chooses frames, and --timecode starts a movie");
    return !job->matte || any_output(job, sr_sink_takes_matte) ||
           sr_usage_error(error, "--matte is for .mp4, and no output is one; leave it out");
}

static bool keeps_alpha(const sr_job *job)
{
    const sr_clip clip = {.codec = job->codec, .matte = job->matte, .depth_10 = job->depth_10};
    for (size_t i = 0; i < job->output_count; i++)
        if (!sr_job_aov(job, i) && sr_sink_takes_frames(job->outputs[i]) &&
            !sr_sink_drops_alpha(job->outputs[i], &clip))
            return true;
    return false;
}

static bool plan(sr_arena *arena, const sr_arguments *arguments, const sr_scene_facts *facts, sr_job *job,
                 sr_error *error)
{
    const bool still = arguments->at >= 0;
    *job = (sr_job){
        .outputs = arguments->outputs.items,
        .aovs = arguments->aovs,
        .output_count = arguments->outputs.count,
        .frame_count = 1,
        .still_seconds = still ? arguments->at : 0,
        .settings = {(sr_quality)arguments->quality, arguments->supersample, arguments->premultiplied,
                     (sr_gl_source)arguments->gl},
        .matte = arguments->matte,
        .depth_16 = arguments->depth != SR_DEPTH_8,
        .depth_10 = arguments->depth == SR_DEPTH_10,
        .timecode = arguments->timecode,
        .first_number = arguments->first_frame,
        .codec = arguments->codec,
        .preset = arguments->preset,
        .crf = arguments->crf,
        .provenance = sr_provenance_of(arena, facts, NULL),
        .threads = arguments->threads,
    };
    if (!job->output_count) {
        const char **output = sr_arena_alloc(arena, 1, sizeof *output);
        *output = sr_command_default_output(arena, facts, arguments->grid ? ".json" : still ? ".png" : ".mp4");
        job->outputs = output;
        job->output_count = 1;
    }
    job->sheet = sr_flipbook_sheet(arguments, job->outputs, job->output_count);
    job->previews = arguments->scene.over || keeps_alpha(job);
    return check_destinations(arena, job, facts->frames, arguments->stats, error) && check_heeded(job, error) &&
           (still || sr_frames_choose(arena, arguments->frames, facts->frames, job, error));
}

static bool on_progress(void *context, size_t frames_done)
{
    sr_progress_update(context, frames_done);
    return !sr_signals_caught() && !sr_watch_outdated();
}

static void print_summary(const sr_scene_facts *facts, const sr_job *job, double seconds)
{
    if (sr_job_draws(job))
        fprintf(stderr, "%s: %zu frame%s of %dx%d in %.2f s (%.1f fps) to", facts->name, job->frame_count,
                job->frame_count == 1 ? "" : "s", facts->width, facts->height, seconds,
                (double)job->frame_count / seconds);
    else
        fprintf(stderr, "%s: %.2f s of sound in %.2f s to", facts->name,
                (double)job->frame_count * facts->fps_denominator / facts->fps_numerator, seconds);
    for (size_t i = 0; i < job->output_count; i++)
        fprintf(stderr, "%s %s", i ? "," : "", strcmp(job->outputs[i], "-") == 0 ? "standard output" : job->outputs[i]);
    fputc('\n', stderr);
}

static bool render(sr_arena *arena, const sr_scene *scene, sr_job job, const sr_arguments *arguments,
                   const sr_render_digest *render_digest, sr_timings *timings, sr_error *error)
{
    sr_progress progress = sr_progress_start(job.frame_count, arguments);
    job.progress = on_progress;
    job.context = &progress;
    size_t kept = 0;
    const bool rendered = arguments->resume ? sr_resume(arena, scene, &job, render_digest, timings->busy, &kept, error)
                                            : sr_render(scene, &job, timings->busy, error);
    sr_progress_erase(&progress);
    if (rendered && kept && !arguments->quiet)
        fprintf(stderr, "%s: kept %zu of %zu frames from an earlier run\n", sr_scene_describe(scene)->name, kept,
                job.frame_count);
    return rendered;
}

static bool render_clip(sr_arena *arena, const sr_arguments *arguments, sr_render_context *render_context,
                        sr_error *error)
{
    const double began = sr_clock_seconds();
    const sr_scene *scene = sr_command_scene(arena, arguments, error);
    if (!scene)
        return false;
    sr_timings timings = {.load = sr_clock_seconds() - began};
    const sr_scene_facts *facts = sr_scene_describe(scene);
    sr_job job;
    if (!plan(arena, arguments, facts, &job, error))
        return false;
    job.render_context = render_context;
    job.renderer = &(sr_gl_renderer){0};
    sr_signals_catch_stops();
    scene = sr_flipbook_prepare(arena, scene, &job, error);
    if (!scene)
        return false;

    sr_render_digest render_digest = {0};
    if ((arguments->shard || arguments->resume) &&
        !sr_render_digest_of(arena, &arguments->scene, facts, &job, &render_digest, error))
        return false;
    /* A shard may get other names than those that were checked. */
    if (arguments->shard && !(sr_shard_cut(arena, arguments, &render_digest, &job, error) &&
                              check_destinations(arena, &job, facts->frames, arguments->stats, error)))
        return false;
    if (arguments->resume && !sr_resume_lock(arena, scene, &job, arguments->quiet, error))
        return false;
    /* Opened first, so that a path that cannot be written does not cost a render. */
    sr_output *stats = NULL;
    if (arguments->stats && strcmp(arguments->stats, "-") != 0 &&
        !(stats = sr_output_open(arena, arguments->stats, error)))
        return false;
    bool done = render(arena, scene, job, arguments, &render_digest, &timings, error);
    if (done && job.frames && !arguments->frames)
        done = sr_stale_frames_move(arena, &job, facts->frames, error);
    timings.total = sr_clock_seconds() - began;
    done = done && (!arguments->stats || sr_stats_write(arena, stats, facts, &job, &timings, error));
    if (done && !arguments->quiet)
        print_summary(facts, &job, timings.total);
    return done;
}

static bool render_clips(sr_arena *arena, const sr_arguments *arguments, sr_render_context *render_context,
                         sr_error *error)
{
    return sr_batch_render(arena, arguments, render_clip, render_context, error);
}

static bool will_draw_here(const sr_arguments *arguments)
{
    const sr_job job = {.outputs = arguments->outputs.items, .output_count = arguments->outputs.count};
    return !sr_workers_possible(arguments->threads) && (!job.output_count || sr_job_draws(&job));
}

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    if (arguments->at >= 0 && arguments->frames)
        return sr_usage_error(error, "--at and --frames both choose what to render; give one of them");
    if (arguments->sheet && (arguments->grid || arguments->trim || arguments->padding || arguments->power_of_two))
        return sr_usage_error(error, "--sheet is a labelled contact sheet; for a flipbook, leave it out");
    if (arguments->sheet && (arguments->shard || arguments->resume))
        return sr_usage_error(error, "a contact sheet is made at one go; leave out --shard and --resume");
    sr_watched_work *work = arguments->sheet ? sr_contact_sheet_render : render_clips;
    sr_heap_tune();
    sr_render_context *render_context = sr_render_context_new((sr_gl_source)arguments->gl, arguments->threads);
    if (arguments->threads > 1 && will_draw_here(arguments))
        sr_render_context_expect_drawing(render_context);
    const bool done = arguments->watch ? sr_watch(work, arguments, render_context, error)
                                       : work(arena, arguments, render_context, error);
    sr_render_context_free(&render_context);
    return done;
}

const sr_command sr_command_render = {
    .name = "render",
    .operand = "SCENE",
    .help = "render a scene to a movie, images or raw frames",
    .options = SR_OPTIONS_SCENE | SR_OPTIONS_RENDER | SR_OPTIONS_FRAMES | SR_OPTIONS_AT,
    .run = run,
};
