/* --frames: "60-89", "0,30,60", "0-299x2". */
#pragma once

#include "render/pipeline.h"

/* Sets the job's frames, rising and each once. A NULL list means the whole clip. */
bool sr_frames_choose(sr_arena *arena, const char *list, int64_t clip_frames, sr_job *job, sr_error *error);
