/* Finds the events of one batch's tick, and queues the births and sounds that come of them. */
#pragma once

#include "sim/birth/birth.h"
#include "sim/budget.h"
#include "sim/event/event.h"
#include "sim/sample.h"
#include "sim/world/collide.h"

#define SR_NEVER 2.0f

/* A step that a batch has just made. */
typedef struct {
    const sr_source *source;
    sr_batch *batch;
    int32_t tick;
    const float *seconds, *age; /* each particle's share of the tick, and its age when that began */
    const sr_impacts *impacts;  /* NULL for none */
} sr_batch_step;

/* As shares of each particle's step: at `first`, then each `spacing` later, up to 1. */
typedef struct {
    _Alignas(64) sr_lanes first, spacing;
} sr_trigger_times;

/* Called once a tick for each event, since some keep count. Takes no account of a death within the step. */
void sr_trigger_find_times(const sr_batch_step *step, const sr_event *event, sr_trigger_times *times);

/* The particles at a share of their steps, up to sr_sample_move. `fraction` receives that as a fraction of the tick. */
void sr_batch_step_sample(const sr_batch_step *step, const float *share, float *fraction, sr_sample *sample);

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
    bool stepped;   /* it runs the emitters that are, or else the rest */
} sr_purpose;

static inline bool sr_purpose_runs(sr_purpose purpose, const sr_emitter *emitter)
{
    return emitter->stepped == purpose.stepped && (!purpose.for_sound || emitter->audible);
}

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
