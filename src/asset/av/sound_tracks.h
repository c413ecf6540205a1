/* Which of a file's sound tracks are heard together, and on which side. */
#pragma once

#include "asset/av/demuxer.h"

enum { SR_MAX_SOUND_TRACKS = 32 };

typedef struct {
    int stream;
    float left, right; /* gains; both are 1 unless it is one of several mono tracks */
} sr_track_pan;

/* Returns how many there are. */
int sr_sound_tracks_choose(const sr_demuxer *source, sr_track_pan tracks[SR_MAX_SOUND_TRACKS]);
