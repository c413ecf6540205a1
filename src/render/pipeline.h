/* From a scene to its outputs: simulating, drawing and encoding run at once. */
#pragma once

#include "load/scene.h"
#include "render/job.h"

/* False if every output is sound alone: such a render draws nothing and needs no GL. */
bool sr_job_draws(const sr_job *job);

/* Whether the outputs can hold the job, which sr_render also asks. Touches nothing. */
bool sr_render_check(const sr_scene *scene, const sr_job *job, sr_error *error);

/* `busy_seconds` receives the time that each stage spent working. If the render fails or is abandoned (which
 * leaves error->status SR_OK), no movie is replaced and no partial file remains. */
bool sr_render(const sr_scene *scene, const sr_job *job, double busy_seconds[SR_STAGE_COUNT], sr_error *error);
