/* An event's `sound`, as the scene asks for it. */
#pragma once

#include "asset/av/sound.h"
#include "scene/keys.h"

typedef enum {
    SR_SILENCE,
    SR_LIFT,
    SR_WHISTLE,
    SR_BOOM,
    SR_CRACKLE,
    SR_HISS,
    SR_RECORDING,
} sr_timbre;

enum { SR_LONGEST_SOUND = 30 }; /* seconds of `duration` */

typedef struct {
    sr_scoped play;
    sr_value gain, size, pitch, duration;

    /* Worked out by sr_event_sound_prepare. */
    sr_timbre timbre; /* SR_SILENCE if it can never be heard */
    const sr_sound *recording;
} sr_event_sound;

extern const sr_key sr_event_sound_keys[];

bool sr_event_sound_prepare(sr_event_sound *sound, sr_error *error);

/* The keys' values for one event. */
typedef struct {
    float gain, size, pitch;
    float duration; /* 0 for the sound's own */
} sr_sound_params;
