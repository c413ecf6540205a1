/* A voice that plays a sound file. */
#pragma once

#include "sound/voice.h"

void sr_recording_add(const sr_voice *voice, float level, sr_audio_chunk *chunk);
