/* Groups a song's beats into phrases, by where its loudness changes. */
#pragma once

#include "asset/music/analysis.h"

enum { SR_PHRASE_BEATS = 16 };

/* A beat's place in the song. Levels run from 0 for its quietest phrase to 1 for its loudest, and are about 0.5
 * throughout a song that hardly changes. */
typedef struct {
    float phrase, phrases_left;
    float phrase_beat, phrase_beats; /* a pickup counts as the end of a whole phrase */
    float level, previous_level, next_level, beat_level;
} sr_phrasing;

/* Fills one for each beat, from the mean loudness between it and the next. */
void sr_phrasing_find(sr_beats beats, const float *loudness, sr_phrasing *phrasing);
