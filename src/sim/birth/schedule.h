/* When an emitter's rate and bursts give birth. */
#pragma once

#include "sim/birth/birth.h"

typedef struct {
    double first, every, repeat; /* in ticks; `repeat` may be infinite */
    const sr_burst *burst;
    uint32_t count; /* or the most that it can be, if it changes with time */
    uint32_t first_id, id_step;
} sr_burst_plan;

typedef struct {
    sr_source source;
    double start, stop; /* in ticks */
    sr_burst_plan *bursts;
    /* Bursts that end take the first ids. Whatever has no end takes turns with the rest. */
    uint32_t rate_first_id, refill_first_id, id_step, refilled;
    int32_t summed_until;
    double rate_sum; /* of the rate over the ticks so far; birth n comes when it passes n * tick_rate */
} sr_schedule;

void sr_schedule_start(sr_schedule *schedule, const sr_source *source);
void sr_schedule_release(sr_schedule *schedule);

/* Appends the births of ticks [from, to), one in every `thinning`. Calls go forward in time, and may leave gaps.
 * False if that would make more than `most`. */
bool sr_schedule_births(sr_schedule *schedule, int32_t from, int32_t to, uint32_t thinning, size_t most,
                        sr_births *births);

/* Appends `count` births at the start of a tick, if it lies between start and stop. */
void sr_schedule_refill(sr_schedule *schedule, int32_t tick, size_t count, sr_births *births);
