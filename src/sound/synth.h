/* Makes the samples of a voice, from a preset or a recording. */
#pragma once

#include "sound/noise_bands.h"
#include "sound/voice.h"

/* In seconds, with its echo. */
double sr_voice_seconds(const sr_event_sound *sound, sr_sound_params params);
/* The most that sr_voice_seconds can give for this sound. */
double sr_voice_longest(const sr_event_sound *sound);

void sr_voice_add(const sr_voice *voice, const sr_noise_bands *bands, sr_audio_chunk *chunk);
