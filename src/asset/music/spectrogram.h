/* A track's power in bands of equal width in pitch, a hundred times a second. */
#pragma once

#include "asset/av/sound.h"
#include "base/maths.h"

enum { SR_MUSIC_BANDS = 64, SR_SPECTRA_A_SECOND = 100, SR_MAX_ANALYSED_SECONDS = 2 * 3600 };
enum { SR_LOWEST_HERTZ = 20, SR_HIGHEST_HERTZ = 20480, SR_OCTAVES = 10 };
/* Bands below this one, which starts at 1.4 kHz, are measured over 85 ms to tell them apart, and the rest over 21 ms.
 */
enum { SR_FIRST_QUICK_BAND = 39 };

typedef struct {
    const float (*power)[SR_MUSIC_BANDS]; /* frame n is centred on n / SR_SPECTRA_A_SECOND seconds */
    int frames;                           /* at least 1 */
    double period; /* 0, or the seconds that its frames are spread over, after which they repeat */
} sr_spectrogram;

/* Reads the whole stream. The result lives in `arena`. */
bool sr_spectrogram_read(sr_spectrogram *self, sr_sound_stream *stream, sr_arena *arena, sr_where where,
                         sr_error *error);

/* From 0 to SR_MUSIC_BANDS: band n lies between n and n + 1. */
static inline float sr_hertz_place(float hertz)
{
    return sr_log2(sr_clamp(hertz, SR_LOWEST_HERTZ, SR_HIGHEST_HERTZ) / SR_LOWEST_HERTZ) *
           ((float)SR_MUSIC_BANDS / SR_OCTAVES);
}

static inline float sr_place_hertz(float place)
{
    return SR_LOWEST_HERTZ * sr_exp2(place * ((float)SR_OCTAVES / SR_MUSIC_BANDS));
}

/* How much of the stretch from `unit` to `unit` + 1 lies between two places. */
static inline float sr_unit_overlap(int unit, float from, float to)
{
    return sr_max(sr_min(to, (float)unit + 1) - sr_max(from, (float)unit), 0);
}
