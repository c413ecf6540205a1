/* What a cue that follows the music knows of each beat. */
#pragma once

#include "asset/music/analysis.h"
#include "load/cues/phrasing.h"
#include "load/document.h"

/* The names of sr_song_names, in order. */
typedef struct {
    float beat, beats_left, beat_length, tempo, time_left, strength;
    sr_phrasing phrasing;
} sr_song_place;

enum { SR_SONG_NAMES = sizeof(sr_song_place) / sizeof(float) };
extern const sr_variable sr_song_names[SR_SONG_NAMES];

typedef struct {
    sr_beats beats;
    sr_song_place *places; /* of each beat */
    double end;
} sr_song;

/* How long the stand-in for music plays, unless the scene states its own duration. */
enum { SR_STAND_IN_SONG_SECONDS = 48 };

/* `document` is the top one, with its keys bound. With `pulse`, the beats are those of sr_pulse_of. */
bool sr_song_open(sr_song *song, const sr_document *document, bool pulse, sr_error *error);
/* That of the latest beat; before the first, `beat` is 0 and the rest is the first's. */
sr_song_place sr_song_place_at(const sr_song *song, sr_beat moment);
