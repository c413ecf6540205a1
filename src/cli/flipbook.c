#include "cli/flipbook.h"

#include "base/number.h"
#include "cli/commands/watch.h"
#include "cli/signals.h"
#include "load/compiled.h"
#include "media/sink.h"
#include "render/pipeline.h"
#include "render/trim.h"

#include <ctype.h>

bool sr_flipbook_parse(sr_arguments *arguments, sr_error *error)
{
    if (!arguments->grid)
        return true;
    int64_t columns = 0, rows = 0;
    const char *rest = sr_scan_whole(arguments->grid, &columns);
    if (tolower((unsigned char)*rest) != 'x' || *sr_scan_whole(rest + 1, &rows) || !columns || !rows)
        return sr_usage_error(error, "--grid takes columns and rows, such as 8x8, not \"%s\"", arguments->grid);
    if (columns > SR_SHEET_LONGEST_SIDE || rows > SR_SHEET_LONGEST_SIDE || columns * rows > SR_SHEET_MOST_FRAMES)
        return sr_usage_error(error, "--grid %s is past the limits of %d cells a side and %d in all", arguments->grid,
                              SR_SHEET_LONGEST_SIDE, SR_SHEET_MOST_FRAMES);
    arguments->scene.grid = (sr_grid_request){(int)columns, (int)rows, arguments->padding,
                                              .filled = !arguments->frames && arguments->at < 0};
    return true;
}

sr_sprite_sheet sr_flipbook_sheet(const sr_arguments *arguments, const char *const *outputs, size_t count)
{
    return (sr_sprite_sheet){arguments->scene.grid.columns,
                             arguments->scene.grid.rows,
                             arguments->padding,
                             arguments->power_of_two,
                             arguments->trim,
                             .outputs = outputs,
                             .output_count = count};
}

static bool check_heeded(const sr_job *job, sr_error *error)
{
    const sr_sprite_sheet *sheet = &job->sheet;
    const char *option = sheet->columns        ? "--grid"
                         : sheet->trimmed      ? "--trim"
                         : sheet->padding      ? "--padding"
                         : sheet->power_of_two ? "--power-of-two"
                                               : NULL;
    for (size_t i = 0; i < job->output_count; i++)
        if (sr_sink_is_sheet(job->outputs[i], sheet))
            return true;
    return !option ||
           sr_usage_error(error,
                          "%s is for a sprite sheet, and no output is one; write a .json or a .tres, or with --grid "
                          "one .png, .tga or .exr",
                          option);
}

static bool carries_on(void *context, size_t frames_done)
{
    (void)context, (void)frames_done;
    return !sr_signals_caught() && !sr_watch_outdated();
}

/* An origin that is behind the camera leaves it in the middle. */
static void find_pivot(const sr_scene *scene, float pivot[2])
{
    const sr_view view = sr_scene_view(scene, 0);
    float magnify = 0;
    const sr_vec seen = sr_project(&view, (sr_vec){0}, &magnify);
    const bool ahead = (!view.perspective || seen.z > SR_NEAREST) && isfinite(seen.x + seen.y);
    pivot[0] = ahead ? seen.x / (float)scene->facts.width : 0.5f;
    pivot[1] = ahead ? seen.y / (float)scene->facts.height : 0.5f;
}

const sr_scene *sr_flipbook_prepare(sr_arena *arena, const sr_scene *scene, sr_job *job, sr_error *error)
{
    sr_sprite_sheet *sheet = &job->sheet;
    const sr_scene_facts *facts = &scene->facts;
    if (!check_heeded(job, error))
        return NULL;
    sheet->power_of_two |= facts->sized_by_grid;
    sheet->loops = facts->loops;
    for (int c = 0; c < 3; c++)
        sheet->background[c] = scene->draw_scene.background[c];
    if (sheet->trimmed) {
        sr_job survey = *job;
        survey.progress = carries_on;
        if (!sr_render_check(scene, job, error) ||
            !(scene = sr_scene_trimmed(arena, scene, &survey, sr_sheet_fade_width(facts->width, facts->height), error)))
            return NULL;
    }
    find_pivot(scene, sheet->pivot);
    return scene;
}
