/* Makes the samples of a voice, from a preset or a recording. */
#pragma once

#include "sound/bands.h"
#include "sound/voice.h"

/* In seconds, with its echo. */
double sr_voice_seconds(const sr_event_sound *sound, sr_playing playing);
/* The most that sr_voice_seconds can give for this sound. */
double sr_voice_longest(const sr_event_sound *sound);

void sr_voice_add(const sr_voice *voice, const sr_bands *bands, sr_span *span);
