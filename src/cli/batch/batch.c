#include "cli/batch/batch.h"

#include "base/json.h"
#include "cli/batch/items.h"
#include "cli/progress.h"
#include "cli/signals.h"

#include <errno.h>

static void announce_start(FILE *lines, const sr_batch_item *item, size_t count)
{
    json_t *values = sr_json_pack("{}");
    for (size_t i = 0; i < item->values.count; i++)
        sr_json_add(values, item->values.items[i].key, sr_json_text(item->values.items[i].value));
    const sr_texts outputs = item->arguments.outputs;
    sr_json_print(lines,
                  sr_json_pack("{ss si si so so}", "event", "start", "variant", (int)item->arguments.variant + 1,
                               "variants", (int)count, "values", values, "outputs",
                               sr_json_texts(outputs.items, outputs.count)),
                  SR_JSON_ONE_LINE);
}

static void announce_end(FILE *lines, const sr_batch_item *item, bool done, double seconds, const sr_error *error)
{
    const bool failed = !done && error->status != SR_OK;
    const char *unfinished = failed ? "failed" : "stopped";
    json_t *event = sr_json_pack("{ss si so}", "event", done ? "done" : unfinished, "variant",
                                 (int)item->arguments.variant + 1, "seconds", sr_json_rounded("%.3f", seconds));
    if (failed) {
        sr_json_add(event, "status", sr_json_count(error->status));
        sr_json_add(event, "error", sr_json_text(error->message));
    }
    sr_json_print(lines, event, SR_JSON_ONE_LINE);
}

static bool render_item(const sr_batch_item *item, size_t count, sr_watched_work *clip,
                        sr_render_context *render_context, sr_error *error)
{
    FILE *lines = sr_progress_lines(&item->arguments);
    const double began = sr_clock_seconds();
    if (lines)
        announce_start(lines, item, count);
    errno = 0; /* or sr_error_set would blame memory for a fault of this clip, after another ran out */
    sr_arena *scratch = sr_arena_new();
    const bool done = clip(scratch, &item->arguments, render_context, error);
    sr_arena_free(&scratch);
    if (lines)
        announce_end(lines, item, done, sr_clock_seconds() - began, error);
    return done;
}

bool sr_batch_render(sr_arena *arena, const sr_arguments *arguments, sr_watched_work *clip,
                     sr_render_context *render_context, sr_error *error)
{
    if (!arguments->varies.count && !arguments->variants)
        return render_item(&(sr_batch_item){*arguments}, 1, clip, render_context, error);
    sr_batch_items batch = {0};
    if (!sr_batch_items_list(arena, arguments, &batch, error))
        return false;
    size_t failures = 0;
    sr_status worst = SR_OK;
    for (const sr_batch_item *item = batch.items; item < batch.items + batch.count; item++) {
        if (sr_signals_caught() || sr_watch_outdated())
            return false;
        sr_error fault = {0};
        if (render_item(item, batch.count, clip, render_context, &fault))
            continue;
        if (fault.status == SR_OK)
            return false;
        fprintf(stderr, "sparkreel: %s: %s\n", item->label, fault.message);
        failures++;
        worst = fault.status > worst ? fault.status : worst;
    }
    return !failures || sr_fail(error, worst, SR_NOWHERE, "%zu of %zu variants failed", failures, batch.count);
}
