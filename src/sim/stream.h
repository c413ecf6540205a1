/* The living particles of one emitter in one performance. */
#pragma once

#include "base/pool.h"
#include "sim/schedule.h"

typedef struct {
    sr_schedule schedule;
    SR_ARRAY(sr_batch *) batches;
    size_t held; /* particles in the batches, some of them dead */
    uint32_t thinning;
    sr_births births;
} sr_stream;

/* With `most` above 0, only so many of the emitter's own births, evenly spread, are alive at once. */
void sr_stream_start(sr_stream *stream, const sr_source *source, size_t most);
void sr_stream_release(sr_stream *stream);

/* The first tick whose births can leave anything behind at `goal`. */
int32_t sr_stream_first_needed(const sr_stream *stream, int32_t goal);

/* Runs ticks [from, to) on the way to a frame within tick `goal`. Fails past SR_MAX_PARTICLES. */
bool sr_stream_advance(sr_stream *stream, int32_t from, int32_t to, int32_t goal, sr_pool *pool, sr_error *error);
