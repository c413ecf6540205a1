/* One sound as it reaches the listener. A voice holds no state, so any stretch of it can be made on its own. */
#pragma once

#include "asset/av/sound.h"
#include "sim/event/event_sound.h"

/* In metres: nothing farther is heard, which bounds how late a sound can come. */
#define SR_AUDIBLE_RANGE 5000.0f
#define SR_SPEED_OF_SOUND 343.0

typedef struct {
    int64_t start, length; /* in samples */
    const sr_event_sound *sound;
    sr_sound_params params;
    uint32_t key;
    float distance; /* in metres */
    float pan;      /* from -1, left, to 1 */
} sr_voice;

enum { SR_CHUNK = 1024 };

/* The samples that voices are being added to. */
typedef struct {
    int64_t first;
    float channels[2][SR_CHUNK];
} sr_audio_chunk;
