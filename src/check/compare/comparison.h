/* Two sources, frame by frame and sample by sample. */
#pragma once

#include "base/pool.h"
#include "check/compare/difference.h"
#include "check/compare/frame_source.h"
#include "check/compare/sound_difference.h"

typedef struct {
    int width[2], height[2];
    sr_difference difference; /* if the sizes are unequal, it only says that they differ */
} sr_frame_comparison;

typedef struct {
    sr_frame_source sources[2];
    double tolerance;
    const char *diff; /* NULL; a PNG for the worst frame; or a sequence, for each frame that differs */
    bool ignore_sound;

    int64_t compared; /* the frames that both have */
    sr_frame_comparison *frames;
    int64_t differing, first, worst, resized; /* the last three are frames, or -1 for none */
    double psnr;                              /* over the frames of equal size; NAN if there are none */
    bool other_length;                        /* both have frames, and not as many */
    bool sound_compared;
    sr_sound_difference sound;
    SR_ARRAY(const char *) skipped; /* what either holds that was not compared, in words */
    bool differs;
    bool equal; /* all that was compared is, in every bit */
} sr_comparison;

/* The caller fills the first four fields. The arena owns the rest. */
bool sr_comparison_run(sr_arena *arena, sr_comparison *comparison, sr_pool *pool, sr_error *error);

static inline bool sr_comparison_is_identical(const sr_comparison *comparison)
{
    return comparison->equal && !comparison->differs && !comparison->skipped.count;
}
