/* When within a step an event is set off. */
#pragma once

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
