/* Shock waves, noise bursts and tones, of which sounds are made. Times are seconds from the voice's start. */
#pragma once

#include "sound/noise_bands.h"
#include "sound/voice.h"

/* One voice being added to one chunk. */
typedef struct {
    const sr_voice *voice;
    const sr_noise_bands *bands;
    sr_audio_chunk *chunk;
    float level; /* scales every part */
} sr_synth;

/* A blast wave: a jump in pressure, then a longer, shallow suction. */
typedef struct {
    float at, gain, pan;
    float hertz;          /* where its spectrum peaks */
    float extra_distance; /* metres of air beyond the voice's own distance, which blunt an echo */
} sr_shock;

typedef struct {
    uint32_t key;
    float at, gain, pan, extra_distance;
    float low, high;             /* in hertz: its octaves are level between these, and fall away outside */
    float attack, hold;          /* it starts to decay `hold` after `at` */
    float decay;                 /* the time to fall to 1/e, at `low` */
    float darkening;             /* how much faster higher octaves decay: at 1, twice as fast each */
    float flutter, flutter_rate; /* its level wanders by this many doublings, this often a second */
    bool diffuse;                /* it comes from all round, so the two channels get different noise */
} sr_noise_burst;

/* A shrill note that glides, and wavers as its source tumbles. */
typedef struct {
    uint32_t key;
    float at, gain, pan, extra_distance;
    float seconds, from_hertz, to_hertz;
} sr_tone;

void sr_add_shock(const sr_synth *synth, sr_shock shock);
void sr_add_noise(const sr_synth *synth, sr_noise_burst burst);
void sr_add_tone(const sr_synth *synth, sr_tone tone);
