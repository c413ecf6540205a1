/* The streams of one instance, one for each emitter in file order, moved on together. */
#pragma once

#include "sim/stream.h"

/* Runs ticks [from, to), parents before their children. `sounds` is NULL unless the purpose is listening. */
bool sr_troupe_advance(sr_stream *streams, int32_t from, int32_t to, sr_purpose purpose, sr_soundings *sounds,
                       sr_pool *pool, sr_error *error);

/* Appends the sounds made from `from` up to `to`, in seconds on the instance's clock, in order of time. It runs
 * only the emitters that lead to a sound. */
bool sr_instance_listen(const sr_effect_instance *instance, double from, double to, sr_soundings *sounds, sr_pool *pool,
                        sr_error *error);
