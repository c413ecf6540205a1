/* The tail of a longer sequence that a render has been written over, which an editor would import with the rest. */
#pragma once

#include "render/pipeline.h"

/* Moves the frames past the clip's end that sparkreel wrote into a subfolder, and says so. The job has finished, and is
 * the whole clip or a shard of it; of the shards, the last to finish does the moving. */
bool sr_stale_frames_move(sr_arena *arena, const sr_job *job, int64_t clip_frames, sr_error *error);
