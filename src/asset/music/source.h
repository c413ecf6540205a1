/* A scene's music while the scene is loaded. It is analysed when something first asks, and each thing that is derived
 * from it is made once. For one thread at a time. */
#pragma once

#include "asset/music/levels.h"

typedef struct sr_music_source {
    sr_arena *arena;
    const sr_music_analysis *(*analyse)(void *context, sr_error *error);
    void *context;
    const sr_music_analysis *analysis; /* NULL until something has asked */
    size_t requests;                   /* so far, which tells whether some part of a scene hears the music */
    double loop_from, loop_seconds;    /* in a loop, the stretch of the clip that comes round; set once it is known */
    struct sr_derived *derived;
} sr_music_source;

const sr_music_analysis *sr_music_source_analysis(sr_music_source *self, sr_error *error);
/* These three are for after that. The last gives NULL once there are more than SR_MAX_BAND_ENVELOPES. */
enum { SR_MAX_BAND_ENVELOPES = 8 };
const sr_beats *sr_music_source_onsets(sr_music_source *self, sr_band band);
const sr_envelope *sr_music_source_envelope(sr_music_source *self, sr_band band, float attack, float release);
const sr_band_envelopes *sr_music_source_band_envelopes(sr_music_source *self, float attack, float release);

/* A loop shows earlier laps together with this one, and all must hear what is playing now. */
static inline double sr_music_source_time(const sr_music_source *self, double clip_seconds)
{
    const double from = self->loop_from, length = self->loop_seconds;
    if (length <= 0 || (clip_seconds >= 0 && clip_seconds < from))
        return clip_seconds;
    return fmax(clip_seconds - floor((clip_seconds - from) / length + 1e-6) * length, from);
}
