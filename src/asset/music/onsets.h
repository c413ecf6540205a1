/* Spectral flux: how sharply the sound rises at each frame. */
#pragma once

#include "asset/music/analysis.h"

/* A flux below this is no sound's start, however even the rest of the track is. */
#define SR_LEAST_FLUX 0.02f

/* One value for each frame, less the level of those around it. Release it with free. */
float *sr_spectral_flux(const sr_spectrogram *spectrogram, sr_band band);
/* In the file's seconds, between frames: when the sound starts whose flux peaks at a frame. */
double sr_flux_peak_seconds(const float *flux, int frames, int frame);

/* Takes moments in the file's time, with their flux as their strength, and gives them as sr_beats promises. */
sr_beats sr_beats_finish(sr_beat *beats, size_t count, double offset, sr_arena *arena);
