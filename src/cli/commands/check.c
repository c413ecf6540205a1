#include "check/check.h"
#include "check/junit.h"
#include "check/report.h"
#include "cli/batch/destinations.h"
#include "cli/command.h"
#include "cli/commands/frames.h"
#include "cli/format.h"
#include "cli/signals.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    sr_arena *arena;
    const sr_arguments *arguments;
} checking;

static bool on_loaded(void *context, const sr_scene_facts *facts, sr_job *job, sr_error *error)
{
    const checking *self = context;
    sr_command_warn(facts);
    sr_command_protect(facts);
    return !self->arguments->frames ||
           sr_frames_choose(self->arena, self->arguments->frames, facts->frames, job, error);
}

static bool on_finished(void *context, const sr_check_result *result)
{
    const sr_arguments *arguments = ((const checking *)context)->arguments;
    if (result->verdict == SR_VERDICT_ERROR)
        fprintf(stderr, "sparkreel: %s\n", result->message);
    if (!arguments->json && (!arguments->quiet || sr_check_failed(result))) {
        const char *message = result->verdict == SR_VERDICT_ERROR ? "" : result->message;
        printf("%-10s  %s%s%s\n", sr_check_label(result), result->scene, *message ? ": " : "", message);
        for (size_t i = result->verdict == SR_VERDICT_EXPECTATION; i < result->failed_expectation_count; i++)
            printf("%-10s  %s\n", "", result->failed_expectations[i]);
        fflush(stdout);
    }
    return !sr_signals_caught();
}

static void print_text_field(const char *name, const char *text)
{
    printf(", \"%s\": ", name);
    if (text)
        sr_print_json_string(stdout, text);
    else
        fputs("null", stdout);
}

static void print_count_field(const char *name, int64_t count)
{
    if (count < 0)
        print_text_field(name, NULL);
    else
        printf(", \"%s\": %" PRId64, name, count);
}

static void print_json_frame(const sr_compared_frame *frame)
{
    printf("{\"frame\": %" PRId64 ", \"differs\": %s, \"width\": %d, \"height\": %d, \"score\": %.3f", frame->number,
           frame->differs ? "true" : "false", frame->width, frame->height, frame->score);
    if (isfinite(frame->psnr))
        printf(", \"psnr\": %.2f", frame->psnr);
    else
        print_text_field("psnr", NULL);
    printf(", \"worst\": {\"x\": %d, \"y\": %d, \"width\": %d, \"height\": %d}}", frame->worst.x, frame->worst.y,
           frame->worst.width, frame->worst.height);
}

static void print_json_result(const sr_check_result *result)
{
    fputs("  {\"scene\": ", stdout);
    sr_print_json_string(stdout, result->scene);
    print_text_field("verdict", sr_verdict_name(result->verdict));
    print_text_field("emitter", result->emitter);
    print_text_field("key", result->key);
    print_count_field("first_frame", result->first_frame);
    print_count_field("count_before", result->count_before);
    print_count_field("count_after", result->count_after);
    print_text_field("asset", result->asset);
    print_text_field("recorded_by", result->recorded_by);
    print_text_field("message", result->message);
    printf(", \"updated\": %s, \"failed_expectations\": ", result->updated ? "true" : "false");
    sr_print_json_strings(stdout, result->failed_expectations, result->failed_expectation_count);
    fputs(", \"frames\": [", stdout);
    for (size_t i = 0; i < result->frame_count; i++) {
        fputs(i ? ", " : "", stdout);
        print_json_frame(&result->frames[i]);
    }
    fputs("]}", stdout);
}

static void print_json(const sr_check_result *results, size_t count)
{
    puts("{\"scenes\": [");
    for (size_t i = 0; i < count; i++) {
        print_json_result(&results[i]);
        puts(i + 1 < count ? "," : "");
    }
    puts("]}");
}

/* The gravest outcome becomes the exit status. */
static bool sum_up(const sr_check_result *results, size_t count, sr_error *error)
{
    sr_status status = SR_OK;
    size_t failed = 0;
    for (size_t i = 0; i < count; i++) {
        if (!sr_check_failed(&results[i]))
            continue;
        const sr_status own = results[i].verdict == SR_VERDICT_ERROR ? results[i].status : SR_DIFFERENT;
        status = own > status ? own : status;
        failed++;
    }
    return !failed || sr_fail(error, status, SR_NOWHERE, "%zu of %zu scene%s failed the check", failed, count,
                              count == 1 ? "" : "s");
}

static bool check_reports(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    /* Any program's JUnit file: the root element, after a byte order mark, a declaration and comments. */
    static const char junit_form[] = "^(\xef\xbb\xbf)?([[:space:]]|<[?!][^>]*>)*<testsuites?[[:space:]/>]";
    for (size_t i = 0; i < arguments->operands.count; i++)
        sr_command_protect_source(arguments->operands.items[i]);
    sr_destination destinations[2];
    size_t count = 0;
    if (arguments->junit)
        destinations[count++] = (sr_destination){arguments->junit};
    if (arguments->report)
        destinations[count++] = (sr_destination){sr_arena_printf(arena, "%s/index.html", arguments->report)};
    return sr_destinations_check(destinations, count, error) &&
           (!arguments->junit || sr_check_replaces_report("--junit", arguments->junit, junit_form, error));
}

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    const sr_check check = {.scenes = arguments->operands.items,
                            .scene_count = arguments->operands.count,
                            .options = &arguments->scene,
                            .folder = arguments->baseline ? arguments->baseline : "baselines",
                            .update = arguments->update,
                            .expect_only = arguments->expect_only,
                            .keep_pictures = arguments->report != NULL,
                            .tolerance = arguments->tolerance,
                            .threads = arguments->threads,
                            .gl = (sr_gl_source)arguments->gl,
                            .loaded = on_loaded,
                            .finished = on_finished,
                            .context = &(checking){arena, arguments}};
    if (check.update && check.gl == SR_GL_GPU)
        return sr_usage_error(
            error, "baselines are recorded in software, so that any machine can repeat them; leave out --gl gpu");
    if (!check_reports(arena, arguments, error))
        return false;
    if (check.update)
        sr_signals_catch_stops();
    const sr_check_result *results = sr_check_run(arena, &check, error);
    if (!results)
        return false;
    if (arguments->json)
        print_json(results, check.scene_count);
    if ((arguments->junit && !sr_junit_save(arguments->junit, results, check.scene_count, error)) ||
        (arguments->report && !sr_report_save(arguments->report, results, check.scene_count, error)))
        return false;
    return sum_up(results, check.scene_count, error);
}

const sr_command sr_command_check = {
    .name = "check",
    .operand = "SCENE...",
    .many_operands = true,
    .help = "compare scenes with their baselines, and name the cause of a change",
    .options = SR_OPTIONS_SCENE | SR_OPTIONS_CHECK | SR_OPTIONS_FRAMES | SR_OPTIONS_TOLERANCE | SR_OPTIONS_JSON,
    .run = run,
};
