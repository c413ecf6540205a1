/* The way that each particle came, for emitters that ask to remember it. */
#pragma once

#include "sim/sample.h"

/* Settles how often and how far back states are kept, before the emitter's columns are laid out. */
void sr_trail_prepare(sr_emitter *emitter, int tick_rate);
bool sr_trail_keeps(const sr_emitter *emitter, int column);

/* Before a batch moves in `tick`, and after it has collided. */
void sr_trail_record_state(const sr_emitter *emitter, sr_batch *batch, int32_t tick);
void sr_trail_record_bounces(const sr_emitter *emitter, sr_batch *batch, int32_t tick, const float *age,
                             const float *seconds);

/* A place that a particle passed, in the scene's space. Velocities are by its own clock. */
typedef struct {
    sr_vec position, arriving, leaving;
    float age;
    bool sharp; /* it bounced there */
} sr_knot;

/* Each lane's knots run from where it is now back to the end of its trail. */
typedef struct {
    sr_knot *knots; /* release with free */
    size_t stride;
    int count[SR_BLOCK];
} sr_trails;

static inline sr_knot *sr_trail_of(const sr_trails *trails, int lane)
{
    return trails->knots + (size_t)lane * trails->stride;
}

/* Follows each lane back by its `seconds`, or to its birth. Those with negative seconds get no knots. */
void sr_trails_trace(sr_trails *trails, const sr_slice *slice, const sr_sample *now, const float *seconds);

/* The place at a share of the time from one knot back to the one before it. */
SR_INLINE sr_vec sr_trail_interpolate(const sr_knot *later, const sr_knot *earlier, float share)
{
    sr_vec position, velocity;
    sr_hermite(later->position, later->arriving, earlier->position, earlier->leaving, earlier->age - later->age, share,
               &position, &velocity);
    return position;
}
