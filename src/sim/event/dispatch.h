/* Finds the events of one batch's tick, and queues the births and sounds that come of them. */
#pragma once

#include "sim/birth/birth.h"
#include "sim/budget.h"

#include "sim/event/trigger.h"

/* An event with a `sound`, as it happened. */
typedef struct {
    const sr_event *event;
    const sr_effect_instance *instance;
    double seconds;  /* on the instance's clock */
    sr_vec position; /* in its space */
    uint32_t key;
    sr_sound_params params;
} sr_sound_event;

typedef SR_ARRAY(sr_sound_event) sr_sound_events;

/* What a run of ticks is for. */
typedef struct {
    int32_t goal;   /* nothing is wanted that is over before this tick */
    bool for_sound; /* for sounds from then on, and not for a frame within it */
    bool sparse;    /* a sample of each family will do */
} sr_purpose;

/* Start as {purpose, budget}. */
typedef struct {
    sr_purpose purpose;
    sr_memory_budget *budget;
    sr_births births;
    sr_sound_events sounds;
    sr_arena *parents;          /* of the births; NULL until there is one */
    size_t claimed;             /* of the budget, for the births and their parents */
    const sr_emitter *overflow; /* the emitter of the first births that did not fit */
} sr_spawn_queue;

void sr_events_dispatch(const sr_batch_step *step, sr_spawn_queue *queue);
