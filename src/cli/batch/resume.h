/* --resume: renders only what the same render has not finished. Sequences are kept by the frame, movies in segments
 * that are joined at the end, and other outputs whole. */
#pragma once

#include "cli/batch/render_digest.h"

/* Refuses what cannot be resumed, then waits until no other run with --resume is writing any of the job's outputs, and
 * keeps them out until the arena is freed. A signal ends the wait, and leaves error->status SR_OK. */
bool sr_resume_lock(sr_arena *arena, const sr_scene *scene, const sr_job *job, bool quiet, sr_error *error);

/* Then stands in for sr_render. `kept` receives how many of the job's frames it did not have to render. */
bool sr_resume(sr_arena *arena, const sr_scene *scene, const sr_job *job, const sr_render_digest *render_digest,
               double busy_seconds[SR_STAGE_COUNT], size_t *kept, sr_error *error);
