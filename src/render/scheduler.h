/* Passes numbered items through a row of stages, each on a thread of its own, with bounded slack between them. */
#pragma once

#include "base/error.h"

#include <stddef.h>

enum { SR_MAX_SCHEDULED_STAGES = 8 };

typedef struct {
    bool (*work)(void *context, size_t item, sr_error *error);
    /* It reuses the memory of `slots` items in turn, which stage `last_user` is the last to need. */
    size_t slots;
    int last_user;
    bool (*waits)(void *context); /* if set and true, its next item starts only when all before it have left those */
    /* If set, runs once before its first item, while the stages on other threads go ahead. */
    bool (*begin)(void *context, sr_error *error);
    double busy_seconds; /* filled in */
} sr_scheduled_stage;

typedef struct {
    sr_scheduled_stage *stages;
    int stage_count;
    int home_stage; /* runs on the caller's thread */
    bool threaded;  /* or else they all do */
    size_t item_count;
    void *context;
    /* On the caller's thread, with 0 and as items leave the last stage. Returning false stops the run. */
    bool (*progress)(void *context, size_t done);
    void *progress_context;
} sr_scheduler;

/* False if a stage failed or the run was stopped. */
bool sr_scheduler_run(const sr_scheduler *scheduler, sr_error *error);
