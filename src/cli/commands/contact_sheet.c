#include "cli/commands/contact_sheet.h"

#include "base/file.h"
#include "base/maths.h"
#include "cli/batch/destinations.h"
#include "cli/batch/vary.h"
#include "cli/command.h"
#include "cli/commands/frames.h"
#include "cli/commands/montage.h"
#include "cli/commands/provenance.h"
#include "cli/commands/watch.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "media/sink.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { USUAL_FRAMES = 12, MOST_PICTURES = 400 };
#define USUAL_SIZE "270p"

typedef struct {
    sr_arena *arena;
    const sr_arguments *arguments;
    sr_render_context *render_context;
    sr_variants variants;
    const char *name, *output;
    sr_provenance provenance; /* of the first variant */
    sr_montage_layout layout;
    sr_panel pictures[MOST_PICTURES];
    size_t count; /* of those that are drawn */
    sr_progress progress;
} sheet;

static bool check_arguments(const sr_arguments *arguments, sr_error *error)
{

    if (arguments->aovs || arguments->outputs.count > 1 ||
        (arguments->outputs.count && !sr_path_has_extension(arguments->outputs.items[0], ".png")))
        return sr_usage_error(error, "--sheet writes one PNG file: -o sheet.png");
    const char *unheeded = arguments->matte           ? "--matte"
                           : arguments->variants      ? "--variants"
                           : arguments->codec         ? "--codec"
                           : arguments->crf >= 0      ? "--crf"
                           : arguments->preset        ? "--preset"
                           : arguments->depth         ? "--depth"
                           : arguments->timecode      ? "--timecode"
                           : arguments->first_frame   ? "--first-frame"
                           : arguments->scene.over    ? "--over"
                           : arguments->premultiplied ? "--alpha premultiplied"
                                                      : NULL;
    if (unheeded)
        return sr_usage_error(error, "%s is for a clip, and cannot go with --sheet", unheeded);
    if (arguments->stats)
        return sr_usage_error(error, "--stats times one clip, and cannot go with --sheet");
    if (arguments->varies.count && strcmp(arguments->operand, "-") == 0)
        return sr_usage_error(error, "--vary reads the scene several times, so it cannot come from standard input");
    return true;
}

/* Unless told, the middles of equal spans of the clip, since a one-shot starts and ends empty. */
static bool choose_frames(sr_arena *arena, const sr_arguments *arguments, int64_t clip_frames, sr_job *job,
                          sr_error *error)
{
    if (arguments->at >= 0)
        return true;
    if (arguments->frames)
        return sr_frames_choose(arena, arguments->frames, clip_frames, job, error);
    const int64_t wanted = arguments->varies.count ? 1 : USUAL_FRAMES,
                  count = wanted < clip_frames ? wanted : clip_frames;
    int64_t *frames = sr_arena_alloc(arena, (size_t)count, sizeof *frames);
    for (int64_t i = 0; i < count; i++)
        frames[i] = (2 * i + 1) * clip_frames / (2 * count);
    job->frames = frames;
    job->frame_count = (size_t)count;
    return true;
}

/* Where two things change, the faster runs along a row. One alone is folded into about a square of cells. */
static size_t columns_for(const sr_variants *variants, size_t frame_count)
{
    if (variants->count > 1 && frame_count > 1)
        return frame_count;
    if (variants->last_count > 1 && variants->last_count < variants->count)
        return variants->last_count;
    const size_t count = variants->count * frame_count, rows = (size_t)sqrt((double)count);
    return (count + rows - 1) / rows;
}

static bool make_room(sheet *self, const sr_scene_facts *facts, size_t frame_count, sr_error *error)
{
    const size_t total = self->variants.count * frame_count, columns = columns_for(&self->variants, frame_count);
    if (total > MOST_PICTURES)
        return sr_usage_error(error, "a sheet holds up to %d pictures, not %zu; choose fewer with --frames",
                              MOST_PICTURES, total);
    if (!self->name) {
        self->name = sr_arena_printf(self->arena, "%s", facts->name);
        self->output = self->arguments->outputs.count ? self->arguments->outputs.items[0]
                                                      : sr_command_default_output(self->arena, facts, "-sheet.png");
        self->provenance = sr_provenance_of(
            self->arena, facts, sr_provenance_varied(self->arena, self->arguments->varies, &self->variants));
        self->progress = sr_progress_start(total, self->arguments);
    }
    self->layout = (sr_montage_layout){(int)columns, (int)((total + columns - 1) / columns),
                                       sr_max_int(self->layout.cell_width, facts->width),
                                       sr_max_int(self->layout.cell_height, facts->height)};
    const sr_destination destination = {self->output, .frames = sr_sink_is_sequence(self->output)};
    return sr_destinations_check(self->arena, &destination, 1, error) && sr_montage_check(self->layout, error);
}

static const char *label_for(sr_arena *arena, const sr_variant *variant, const sr_scene_facts *facts, const sr_job *job,
                             size_t item)
{
    const char *gap = *variant->label ? "  |  " : "";
    if (!job->frames)
        return sr_arena_printf(arena, "%s%s%g s", variant->label, gap, job->still_seconds);
    const int64_t frame = job->frames[item];
    return sr_arena_printf(arena, "%s%sframe %" PRId64 ", %.2f s", variant->label, gap, frame,
                           sr_frame_seconds(facts, frame));
}

static void take_frame(void *context, size_t item, const uint8_t *rgba)
{
    const sheet *self = context;
    const sr_panel *picture = &self->pictures[self->count + item];
    memcpy(picture->rgba, rgba, (size_t)picture->width * (size_t)picture->height * 4);
}

static bool on_progress(void *context, size_t frames_done)
{
    sheet *self = context;
    sr_progress_update(&self->progress, self->count + frames_done);
    return !sr_signals_caught() && !sr_watch_outdated();
}

/* `scratch` holds the scene, so that only one is in memory at a time. */
static bool draw_variant(sheet *self, sr_arena *scratch, const sr_variant *variant, sr_error *error)
{
    sr_arguments arguments = *self->arguments;
    arguments.scene = variant->scene;
    const sr_scene *scene = sr_command_scene(scratch, &arguments, error);
    if (!scene)
        return false;
    const sr_scene_facts *facts = sr_scene_describe(scene);
    sr_job job = {.frame_count = 1,
                  .still_seconds = fmax(arguments.at, 0),
                  .settings = {(sr_quality)arguments.quality, arguments.supersample, true, (sr_gl_source)arguments.gl},
                  .threads = arguments.threads,
                  .progress = on_progress,
                  .take_frame = take_frame,
                  .context = self,
                  .render_context = self->render_context};
    if (!choose_frames(scratch, &arguments, facts->frames, &job, error) ||
        !make_room(self, facts, job.frame_count, error))
        return false;
    for (size_t i = 0; i < job.frame_count; i++)
        self->pictures[self->count + i] = (sr_panel){
            facts->width, facts->height, sr_arena_alloc(self->arena, (size_t)facts->width * (size_t)facts->height, 4),
            label_for(self->arena, variant, facts, &job, i)};
    sr_signals_catch_stops();
    double busy_seconds[SR_STAGE_COUNT];
    const bool drawn = sr_render(scene, &job, busy_seconds, error);
    self->count += job.frame_count;
    return drawn;
}

static bool write_montage(const sheet *self, const sr_panel *montage, sr_error *error)
{
    const sr_clip clip = {
        montage->width, montage->height, 1, 1, .frame_count = 1, .crf = -1, .provenance = self->provenance};
    return sr_sink_save(self->output, &clip, &(sr_frame){.rgba = montage->rgba},
                        sr_render_context_pool(self->render_context), error);
}

bool sr_contact_sheet_render(sr_arena *arena, const sr_arguments *arguments, sr_render_context *render_context,
                             sr_error *error)
{
    const double began = sr_clock_seconds();
    sheet self = {arena, arguments, render_context};
    sr_scene_options base = arguments->scene;
    base.size = base.size ? base.size : USUAL_SIZE;
    bool ok = check_arguments(arguments, error) &&
              sr_vary_expand(arena, arguments->varies, &base, MOST_PICTURES, &self.variants, error);
    for (size_t i = 0; ok && i < self.variants.count; i++) {
        sr_arena *scratch = sr_arena_new();
        ok = draw_variant(&self, scratch, &self.variants.items[i], error);
        sr_arena_free(&scratch);
    }
    sr_progress_erase(&self.progress);
    sr_panel montage = {0};
    ok = ok && sr_montage_make(arena, self.layout, self.pictures, self.count, &montage, error) &&
         write_montage(&self, &montage, error);
    if (ok && !arguments->quiet)
        fprintf(stderr, "%s: a sheet of %zu picture%s, %dx%d, in %.2f s to %s\n", self.name, self.count,
                self.count == 1 ? "" : "s", montage.width, montage.height, sr_clock_seconds() - began, self.output);
    return ok;
}
