/* The beats, bars or onsets at which a burst or an event fires, and where they fall on an instance's clock. */
#pragma once

#include "scene/keys.h"

typedef enum { SR_NO_MOMENTS, SR_BEATS, SR_BARS, SR_ONSETS } sr_moment_kind;

typedef struct sr_music_moments sr_music_moments;

/* `band` is a pair of hertz, or has no width for the whole sound. The result lives as long as the scope. */
const sr_music_moments *sr_music_moments_new(sr_moment_kind kind, const sr_value *band, sr_scoped from,
                                             sr_error *error);

/* Moments are numbered in order. A loop's come round again and again, with new numbers, also below 0. */
typedef struct {
    const sr_music_moments *moments;
    const sr_clip_clock *clip;
    double tick_rate;
} sr_moment_clock;

/* The number of the first at or after a time in ticks, which is rounded to a thousandth. */
int64_t sr_moment_from(sr_moment_clock clock, double ticks);
/* In ticks, to a thousandth: when one falls that is known to lie from `from` to before `to`. */
double sr_moment_ticks(sr_moment_clock clock, int64_t number, double from, double to);
