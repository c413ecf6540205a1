#include "cli/commands/stats.h"

#include "base/printout.h"
#include "cli/batch/destinations.h"
#include "cli/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const char *const stage_names[SR_STAGE_COUNT] = {
    [SR_STAGE_SIMULATE] = "simulate",
    [SR_STAGE_RASTERISE] = "rasterise",
    [SR_STAGE_COMPOSE] = "compose",
    [SR_STAGE_ENCODE] = "encode",
};

static void print_stats(FILE *file, const sr_scene_facts *facts, const sr_job *job, const sr_timings *timings)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    fputs("{\n  \"name\": ", file);
    sr_print_json_string(file, facts->name);
    fputs(",\n  \"outputs\": ", file);
    sr_print_json_strings(file, job->outputs, job->output_count);
    fputs(",\n  \"renderer\": ", file);
    if (job->renderer->text[0])
        sr_print_json_string(file, job->renderer->text);
    else
        fputs("null", file);
    fprintf(file,
            ",\n  \"width\": %d,\n  \"height\": %d,\n  \"frames\": %zu,\n  \"threads\": %d,\n  \"seconds\": %.6f,\n"
            "  \"fps\": %.3f,\n  \"peak_memory_bytes\": %lld,\n  \"stages\": {\"load\": %.6f",
            facts->width, facts->height, job->frame_count, job->threads, timings->total,
            (double)job->frame_count / timings->total, usage.ru_maxrss * 1024LL, timings->load);
    for (int stage = 0; stage < SR_STAGE_COUNT; stage++)
        fprintf(file, ", \"%s\": %.6f", stage_names[stage], timings->busy[stage]);
    fputs("}\n}\n", file);
}

bool sr_stats_check_path(const char *path, sr_error *error)
{
    static const char form[] = "^[[:space:]]*[{].*\"peak_memory_bytes\" *:.*\"stages\" *:";
    return !path || strcmp(path, "-") == 0 || sr_check_replaces_report("--stats", path, form, error);
}

bool sr_stats_write(sr_output *output, const sr_scene_facts *facts, const sr_job *job, const sr_timings *timings,
                    sr_error *error)
{
    if (!output) {
        print_stats(stdout, facts, job, timings);
        return true;
    }
    sr_arena *scratch = sr_arena_new();
    sr_printout json;
    print_stats(sr_printout_open(&json), facts, job, timings);
    const bool written = sr_output_write(output, sr_printout_close(&json, scratch), error);
    sr_arena_free(&scratch);
    return written && sr_output_finish(output, error) && sr_output_commit(output, error);
}
