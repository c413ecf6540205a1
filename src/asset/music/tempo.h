/* The tempo through a track. */
#pragma once

/* For each frame of a spectral flux, the frames from one beat to the next. Release it with free. */
int *sr_beat_periods(const float *flux, int frames);
