/* The SMPTE timecode that a movie starts at. */
#pragma once

#include "media/clip.h"

/* Whether the clip's `timecode`, if it has one, is a time that its rate counts. */
bool sr_timecode_check(const sr_clip *clip, sr_error *error);
/* That of the clip's first frame, or NULL if it has none. */
const char *sr_timecode_start(sr_arena *arena, const sr_clip *clip);
