/* A worker process and the requests that wait for it. Any thread may use a lane. */
#pragma once

#include "edit/worker/process.h"

/* Which of the requests that are waiting a new one makes stale. */
typedef enum { SR_DROP_ALL, SR_DROP_OTHER_SCENES, SR_DROP_NONE } sr_lane_policy;

typedef struct sr_lane sr_lane;

/* `patience` is the most seconds that a request may take, or 0. */
sr_lane *sr_lane_new(sr_worker_setup setup, sr_lane_policy policy, int patience);
/* Starts its worker ahead of the first request. */
void sr_lane_warm_up(sr_lane *lane);
/* Fails every request, now and later. */
void sr_lane_interrupt(sr_lane *lane);
void sr_lane_free(sr_lane **lane);

/* Has the worker answer the request, in `request->bytes`. A stale one fails with 409. */
bool sr_lane_run(sr_lane *lane, sr_job_kind job, sr_request *request, sr_error *error);
