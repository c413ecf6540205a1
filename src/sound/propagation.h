/* What the way to the listener does to a sound. */
#pragma once

#include "base/maths.h"

/* About 3.6 dB less for each doubling. In the open it is 6, but then no one level would suit both a scene across
 * a table and one across a lake. */
static inline float sr_air_level(float distance)
{
    return sr_pow(1 + distance / 25, -0.6f);
}

/* The frequency whose amplitude the air has halved. */
static inline float sr_air_cutoff(float distance)
{
    return 1000 * sr_pow(1800 / sr_max(distance, 1), 0.8f);
}

/* The share of a frequency's amplitude that gets through. */
static inline float sr_air_passes(float hertz, float distance)
{
    return sr_exp2(-sr_pow(hertz / sr_air_cutoff(distance), 1.25f));
}

/* Of the left (0) or right (1) channel. The power of the two together is the same for any pan. */
static inline float sr_pan_gain(float pan, int channel)
{
    return sr_sin_turns((1 + (channel ? pan : -pan)) / 8);
}
