/* What is heard in a track: its beats, onsets and loudness. Every time here is in seconds of the clip, and every
 * result has the same bits on every CPU. An analysis never changes, so any thread may read it. */
#pragma once

#include "asset/music/spectrogram.h"

enum { SR_BEATS_A_BAR = 4, SR_LEAST_BPM = 20, SR_MOST_BPM = 400 };

/* In seconds: how quickly a level rises and falls, as audio() has it by default. */
#define SR_USUAL_ATTACK 0.01f
#define SR_USUAL_RELEASE 0.15f

/* In hertz. */
typedef struct {
    float low, high;
} sr_band;
#define SR_WHOLE_BAND ((sr_band){SR_LOWEST_HERTZ, SR_HIGHEST_HERTZ})

/* Fails if a scene's band is upside down or empty. */
bool sr_band_check(sr_band band, sr_where where, sr_error *error);

/* A beat or an onset. */
typedef struct {
    double seconds;
    float strength; /* how sharply the sound rises then: 0 to 1, where 1 is among the track's strongest */
    int in_bar;     /* of a beat: 0 for the first of its bar, up to SR_BEATS_A_BAR - 1 */
} sr_beat;

/* In rising order of time, and none before 0. */
typedef struct {
    const sr_beat *items;
    size_t count;
} sr_beats;

/* What a scene says of its music. */
typedef struct {
    double offset;     /* the file's time at the clip's first frame */
    double bpm;        /* 0 to find it */
    double first_beat; /* in the file's time; negative to find it */
} sr_music_timing;

typedef struct sr_music_analysis {
    sr_spectrogram spectrogram;
    double offset;
    double end;    /* when the track ends. The stand-in's is an hour in */
    double bpm;    /* the tempo that holds for most beats, or 0 if there are none */
    bool stand_in; /* there is no music, and this is a made-up groove */
    sr_beats beats;
    uint64_t hash; /* of all that can be learnt from it */
} sr_music_analysis;

/* All that these four return lives in `arena`. */
const sr_music_analysis *sr_music_analyse(sr_arena *arena, sr_spectrogram spectrogram, sr_music_timing timing);
const sr_music_analysis *sr_music_stand_in(sr_arena *arena, sr_music_timing timing);

/* The moments at which a sound starts within a band. */
sr_beats sr_music_onsets(const sr_music_analysis *music, sr_band band, sr_arena *arena);

/* The loudness of a band through the track, from 0 to about 1, which is what its loud parts reach. */
typedef struct {
    const sr_music_analysis *music;
    const float *levels; /* one for each frame of the spectrogram */
} sr_envelope;
sr_envelope sr_music_envelope(const sr_music_analysis *music, sr_band band, float attack, float release,
                              sr_arena *arena);
float sr_envelope_at(sr_envelope envelope, double seconds);

/* How many come no later than that. */
size_t sr_beats_until(sr_beats beats, double seconds);
