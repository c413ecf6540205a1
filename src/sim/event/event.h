/* An emitter's `events`: when something happens to a particle, and what comes of it. */
#pragma once

#include "sim/emitter.h"
#include "sim/event/event_sound.h"

/* In the order of the words of `when`. */
typedef enum {
    SR_ON_BIRTH,
    SR_ON_DEATH,
    SR_ON_COLLISION,
    SR_ON_AGE,
    SR_ON_BEAT,
    SR_ON_BAR,
    SR_ON_ONSET,
    SR_ON_EVERY,
    SR_ON_DISTANCE,
    SR_ON_TEST
} sr_trigger;

typedef struct {
    sr_value value;
    const char *object;
} sr_trigger_settings;

typedef struct {
    sr_chosen when;
    sr_scoped spawn, become;
    sr_event_sound sound;
    bool kill;
    sr_value count, chance, min_speed;

    /* Worked out by sr_events_prepare. */
    sr_trigger trigger;
    const sr_trigger_settings *settings;
    const struct sr_music_moments *moments; /* of a beat, a bar or an onset */
    uint32_t salt;
    bool inert; /* its chance or its count is always 0, as when a param switches it off */
    bool ends;  /* the particle's life in this emitter */
    /* And by sr_effect_resolve. */
    const sr_emitter *child, *successor;
} sr_event;

extern const sr_key sr_event_keys[];

static inline bool sr_event_has_state(const sr_event *event)
{
    return event->trigger >= SR_ON_EVERY;
}

bool sr_events_prepare(sr_emitter *emitter, sr_error *error);
