/* A song's beats, carried on through what has none: an intro, a breakdown, a long last chord. */
#pragma once

#include "asset/music/analysis.h"

/* The beats that are added have a strength of 0. Music with none at all gets 80 a minute. */
sr_beats sr_pulse_of(sr_beats beats, sr_envelope loudness, double end, sr_arena *arena);
