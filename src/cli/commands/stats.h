/* --stats: where a render's time went, as JSON. */
#pragma once

#include "media/output.h"
#include "render/pipeline.h"

/* Seconds. The stages run at once, so their busy times may add up to more than the total. */
typedef struct {
    double total, load, busy[SR_STAGE_COUNT];
} sr_timings;

/* Refuses a file that is there already and holds anything but stats. The path may be NULL or "-". */
bool sr_stats_check_path(sr_arena *arena, const char *path, sr_error *error);

/* Writes and commits the file. NULL stands for standard output. */
bool sr_stats_write(sr_arena *arena, sr_output *output, const sr_scene_facts *facts, const sr_job *job,
                    const sr_timings *timings, sr_error *error);
