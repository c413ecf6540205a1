#include "cli/batch/batch.h"

#include "cli/batch/takes.h"
#include "cli/format.h"
#include "cli/progress.h"
#include "cli/signals.h"

#include <errno.h>

static void announce_start(FILE *lines, const sr_take *take, size_t count)
{
    fprintf(lines, "{\"event\": \"start\", \"variant\": %zu, \"variants\": %zu, \"values\": {",
            take->arguments.variant + 1, count);
    for (size_t i = 0; i < take->values.count; i++) {
        fputs(i ? ", " : "", lines);
        sr_print_json_string(lines, take->values.items[i].key);
        fputs(": ", lines);
        sr_print_json_string(lines, take->values.items[i].value);
    }
    fputs("}, \"outputs\": ", lines);
    sr_print_json_strings(lines, take->arguments.outputs.items, take->arguments.outputs.count);
    fputs("}\n", lines);
    fflush(lines);
}

static void announce_end(FILE *lines, const sr_take *take, bool done, double seconds, const sr_error *error)
{
    const bool failed = !done && error->status != SR_OK;
    fprintf(lines, "{\"event\": \"%s\", \"variant\": %zu, \"seconds\": %.3f",
            done     ? "done"
            : failed ? "failed"
                     : "stopped",
            take->arguments.variant + 1, seconds);
    if (failed) {
        fprintf(lines, ", \"status\": %d, \"error\": ", (int)error->status);
        sr_print_json_string(lines, error->message);
    }
    fputs("}\n", lines);
    fflush(lines);
}

static bool render_take(const sr_take *take, size_t count, sr_watched_work *clip, sr_render_context *render_context,
                        sr_error *error)
{
    FILE *lines = sr_progress_lines(&take->arguments);
    const double began = sr_clock_seconds();
    if (lines)
        announce_start(lines, take, count);
    errno = 0; /* or sr_error_set would blame memory for a fault of this clip, after another ran out */
    sr_arena *scratch = sr_arena_new();
    const bool done = clip(scratch, &take->arguments, render_context, error);
    sr_arena_free(&scratch);
    if (lines)
        announce_end(lines, take, done, sr_clock_seconds() - began, error);
    return done;
}

bool sr_batch_render(sr_arena *arena, const sr_arguments *arguments, sr_watched_work *clip,
                     sr_render_context *render_context, sr_error *error)
{
    if (!arguments->varies.count && !arguments->variants)
        return render_take(&(sr_take){*arguments}, 1, clip, render_context, error);
    sr_takes takes = {0};
    if (!sr_takes_list(arena, arguments, &takes, error))
        return false;
    size_t failures = 0;
    sr_status worst = SR_OK;
    for (const sr_take *take = takes.items; take < takes.items + takes.count; take++) {
        if (sr_signals_caught() || sr_watch_outdated())
            return false;
        sr_error fault = {0};
        if (render_take(take, takes.count, clip, render_context, &fault))
            continue;
        if (fault.status == SR_OK)
            return false;
        fprintf(stderr, "sparkreel: %s: %s\n", take->label, fault.message);
        failures++;
        worst = fault.status > worst ? fault.status : worst;
    }
    return !failures || sr_fail(error, worst, SR_NOWHERE, "%zu of %zu variants failed", failures, takes.count);
}
