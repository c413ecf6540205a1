/* Up to SR_BLOCK particles of one emitter, in birth order. No lane depends on another, so how particles fall
 * into batches never changes a result. */
#pragma once

#include "sim/columns.h"

typedef struct {
    int count;
    const sr_layout *layout;
    _Alignas(64) sr_lanes slots[];
} sr_batch;

/* Release with free. */
sr_batch *sr_batch_new(const sr_layout *layout);

/* The parts of a vector follow one another. */
static inline sr_lanes *sr_batch_column(sr_batch *batch, int column)
{
    return &batch->slots[batch->layout->slot[column]];
}

static inline const float *sr_batch_read(const sr_batch *batch, int column)
{
    return batch->slots[batch->layout->slot[column]];
}

static inline const sr_lanes *sr_batch_vector(const sr_batch *batch, int column)
{
    return &batch->slots[batch->layout->slot[column]];
}

static inline const sr_lane_int *sr_batch_birth_ticks(const sr_batch *batch)
{
    return (const sr_lane_int *)sr_batch_read(batch, SR_BIRTH_TICK);
}

/* Whole ticks are subtracted before going to float. An hour in, float seconds are 0.24 ms apart, and a dense
 * stream would fly in bands. */
SR_INLINE float sr_ticks_old(int32_t tick, float fraction, int32_t birth_tick, float birth_fraction)
{
    return (float)(tick - birth_tick) + (fraction - birth_fraction);
}

/* Brings its columns from `first` on into cache. One sweep in order is far faster than the misses of loops that each
 * read a few short columns, and unlike a prefetch instruction it is never dropped. */
void sr_batch_prefetch(const sr_batch *batch, int first);

/* Points a block at the kept inputs; the others mean nothing. Time and age are left for the caller. */
void sr_batch_view(const sr_batch *batch, uint32_t seed, float period, const sr_clip_clock *clip, sr_block *block);

/* Each particle's age in seconds at a moment; negative before its birth. */
void sr_batch_ages(const sr_batch *batch, int32_t tick, float fraction, float tick_rate, float *ages);

/* Drops the particles that were dead by the start of `tick`, once they are enough to be worth the moving. */
void sr_batch_compact(sr_batch *batch, int32_t tick, float tick_rate);

/* Moves the later batch's particles to the end of the earlier, if they fit. */
bool sr_batch_merge(sr_batch *earlier, const sr_batch *later);
