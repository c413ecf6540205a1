/* Takes one instance's system to any tick.
 *
 * Most emitters need only the births that still matter, so the ticks before those are passed over. The rest are
 * `stepped`: their state depends on all that came before, as with a gas, `max_alive` or `life: forever`. They run
 * every tick, from the start or from a checkpoint. */
#pragma once

#include "sim/system.h"

/* Start as {instance, options, budget}. It borrows those. */
typedef struct {
    const sr_effect_instance *instance;
    const sr_sim_options *options;
    sr_memory_budget *budget;
    sr_system *system; /* NULL before its first seek */
    int32_t next_tick;
    double unsaved_work; /* since the last checkpoint */
    double heard_until;
    sr_sound_events sounds; /* if the options are for sound: those made and not yet taken */
} sr_playback;

/* Leaves it as it started. */
void sr_playback_reset(sr_playback *playback);

/* Runs it through the tick `goal`, after which a frame within that tick can be sampled. */
bool sr_playback_seek(sr_playback *playback, int32_t goal, sr_pool *pool, sr_error *error);

/* Appends the sounds made from `from` up to `to`, in seconds on the instance's clock, in order of time. It runs only
 * the emitters that lead to a sound, and goes on from where it was if `from` is no earlier than the last `to`. */
bool sr_playback_sounds(sr_playback *playback, double from, double to, sr_sound_events *sounds, sr_pool *pool,
                        sr_error *error);
