/* Frames a whole clip tightly, by drawing it small and seeing where it shows. */
#pragma once

#include "load/facts.h"
#include "render/job.h"

/* The scene with what it shows moved and scaled to fill its frame, but for `margin` pixels all round. If its clip
 * `ends_with_effect`, its rate rises so that no frames are left empty at the end. The copy borrows the scene. `job`
 * says how to draw; its frames and outputs play no part. NULL if drawing fails or is abandoned. */
const sr_scene *sr_scene_trimmed(sr_arena *arena, const sr_scene *scene, const sr_job *job, float margin,
                                 sr_error *error);
