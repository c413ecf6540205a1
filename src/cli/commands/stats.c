#include "cli/commands/stats.h"

#include "base/json.h"
#include "cli/batch/destinations.h"

#include <string.h>
#include <sys/resource.h>

static const char *const stage_names[SR_STAGE_COUNT] = {
    [SR_STAGE_SIMULATE] = "simulate", [SR_STAGE_PROJECT] = "project", [SR_STAGE_RASTERISE] = "rasterise",
    [SR_STAGE_COMPOSE] = "compose",   [SR_STAGE_ENCODE] = "encode",
};

static json_t *stats_json(const sr_scene_facts *facts, const sr_job *job, const sr_timings *timings)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    json_t *stages = sr_json_pack("{so}", "load", sr_json_rounded("%.6f", timings->load));
    for (int stage = 0; stage < SR_STAGE_COUNT; stage++)
        sr_json_add(stages, stage_names[stage], sr_json_rounded("%.6f", timings->busy[stage]));
    return sr_json_pack("{so so so si si sI si so so sI so}", "name", sr_json_text(facts->name), "outputs",
                        sr_json_texts(job->outputs, job->output_count), "renderer",
                        sr_json_text(job->renderer->text[0] ? job->renderer->text : NULL), "width", facts->width,
                        "height", facts->height, "frames", (json_int_t)job->frame_count, "threads", job->threads,
                        "seconds", sr_json_rounded("%.6f", timings->total), "fps",
                        sr_json_rounded("%.3f", (double)job->frame_count / timings->total), "peak_memory_bytes",
                        (json_int_t)usage.ru_maxrss * 1024, "stages", stages);
}

bool sr_stats_check_path(sr_arena *arena, const char *path, sr_error *error)
{
    static const char form[] = "^[[:space:]]*[{].*\"peak_memory_bytes\" *:.*\"stages\" *:";
    return !path || strcmp(path, "-") == 0 || sr_check_replaces_report(arena, "--stats", path, form, error);
}

bool sr_stats_write(sr_arena *arena, sr_output *output, const sr_scene_facts *facts, const sr_job *job,
                    const sr_timings *timings, sr_error *error)
{
    if (!output) {
        sr_json_print(stdout, stats_json(facts, job, timings), SR_JSON_INDENTED);
        return true;
    }
    const char *text = sr_json_dump(arena, stats_json(facts, job, timings), SR_JSON_INDENTED);
    return sr_output_write_line(output, text, error) && sr_output_finish(output, error) &&
           sr_output_commit(output, error);
}
