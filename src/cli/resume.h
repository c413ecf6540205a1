/* --resume: renders only what the same render has not finished. Sequences are kept by the frame, movies in segments
 * that are joined at the end, and other outputs whole. */
#pragma once

#include "cli/fingerprint.h"

/* Stands in for sr_render. `kept` receives how many of the job's frames it did not have to render. */
bool sr_resume(const sr_scene *scene, const sr_job *job, const sr_fingerprint *fingerprint,
               double busy_seconds[SR_STAGE_COUNT], size_t *kept, sr_error *error);
