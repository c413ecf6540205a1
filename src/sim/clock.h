/* Clocks that run at a changing pace. A reading depends on the time asked for alone. */
#pragma once

#include "base/memory.h"
#include "value/value.h"

enum { SR_MAX_SECONDS = 1000 * 1000, SR_MAX_TICK_RATE = 2000 };

/* A pace over time, and its integral. Any number of threads may use one. */
typedef struct sr_ramp sr_ramp;
/* `pace` is borrowed, and is never negative. */
sr_ramp *sr_ramp_new(sr_arena *arena, const sr_value *pace, uint32_t seed);
/* For a ramp whose own time is not the clip's, before any thread shares it. `clip` is borrowed. */
void sr_ramp_set_clip(sr_ramp *ramp, const sr_clip_clock *clip);

/* With x = (the outer clock - at) * pace, it reads start + x, or start + the ramp's integral up to x.
 * NULL is the clock that reads the time it is given. */
typedef struct sr_clock sr_clock;
struct sr_clock {
    const sr_clock *outer;
    double at, pace, start;
    sr_ramp *ramp; /* may be NULL */
};

double sr_clock_read(const sr_clock *clock, double seconds);
/* How fast it runs then. */
double sr_clock_pace(const sr_clock *clock, double seconds);
/* When it first shows a reading; infinity if a ramp does not get there within ten hours. */
double sr_clock_when(const sr_clock *clock, double reading);
