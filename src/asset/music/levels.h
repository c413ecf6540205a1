/* Loudness, scaled to the track. */
#pragma once

#include "asset/music/analysis.h"

/* No level is higher. */
#define SR_HIGHEST_LEVEL 1.25f

/* The envelopes of all bands at once, for when each particle chooses its own. It lives in `arena`. */
typedef struct sr_band_envelopes sr_band_envelopes;
const sr_band_envelopes *sr_music_band_envelopes(const sr_music_analysis *music, float attack, float release,
                                                 sr_arena *arena);
float sr_band_envelopes_at(const sr_band_envelopes *self, sr_band band, double seconds);

/* How much of each of the spectrogram's bands lies in one. Its edges may come in either order. */
void sr_band_shares(sr_band band, float shares[SR_MUSIC_BANDS]);
/* The power that counts as a level of 1 in a band. */
float sr_full_power(const sr_spectrogram *spectrogram, sr_band band);
/* Sorts the values, and gives the one that a share of them lie below, or 0 if there are none. */
float sr_quantile(float *values, size_t count, float share);
