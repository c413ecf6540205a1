#include "check/check.h"
#include "check/report/json.h"
#include "check/report/markup.h"
#include "cli/batch/destinations.h"
#include "cli/command.h"
#include "cli/commands/frames.h"
#include "cli/signals.h"

typedef struct {
    sr_arena *arena;
    const sr_arguments *arguments;
} check_context;

static bool on_loaded(void *context, const sr_scene_facts *facts, sr_job *job, sr_error *error)
{
    const check_context *self = context;
    sr_command_accept(facts);
    return !self->arguments->frames ||
           sr_frames_choose(self->arena, self->arguments->frames, facts->frames, job, error);
}

static bool on_finished(void *context, const sr_check_result *result)
{
    const sr_arguments *arguments = ((const check_context *)context)->arguments;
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

static bool check_reports(sr_arena *arena, const sr_arguments *arguments, const char *page, sr_error *error)
{
    /* Any program's JUnit file: the root element, after a byte order mark, a declaration and comments. */
    static const char junit_form[] = "^(\xef\xbb\xbf)?([[:space:]]|<[?!][^>]*>)*<testsuites?[[:space:]/>]";
    for (size_t i = 0; i < arguments->operands.count; i++)
        sr_command_protect_source(arguments->operands.items[i]);
    sr_destination destinations[2];
    size_t count = 0;
    if (arguments->junit)
        destinations[count++] = (sr_destination){arguments->junit};
    if (page)
        destinations[count++] = (sr_destination){page};
    return sr_destinations_check(arena, destinations, count, error) &&
           (!arguments->junit || sr_check_replaces_report(arena, "--junit", arguments->junit, junit_form, error));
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
                            .context = &(check_context){arena, arguments}};
    if (check.update && check.gl == SR_GL_GPU)
        return sr_usage_error(
            error, "baselines are recorded in software, so that any machine can repeat them; leave out --gl gpu");
    const char *page = arguments->report ? sr_arena_printf(arena, "%s/index.html", arguments->report) : NULL;
    if (!check_reports(arena, arguments, page, error))
        return false;
    if (check.update)
        sr_signals_catch_stops();
    const sr_check_result *results = sr_check_run(arena, &check, error);
    if (!results)
        return false;
    if (arguments->json)
        sr_json_print(stdout, sr_check_json(results, check.scene_count), SR_JSON_INDENTED);
    if ((arguments->junit &&
         !sr_markup_save(arena, arguments->junit, sr_print_junit, results, check.scene_count, error)) ||
        (page && !sr_markup_save(arena, page, sr_print_html_report, results, check.scene_count, error)))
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
