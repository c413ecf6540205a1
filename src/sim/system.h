/* A particle system: the emitters of one instance, stepped together. */
#pragma once

#include "sim/emitter_state.h"

/* A long seek goes this far at a time, so that it never holds many more particles than are alive. */
enum { SR_TICKS_AT_ONCE = 16 };

typedef struct {
    const sr_effect *effect;
    sr_emitter_state emitters[]; /* in file order */
} sr_system;

/* `most` and the budget are as for sr_emitter_state_start. */
sr_system *sr_system_new(const sr_effect_instance *instance, size_t most, sr_memory_budget *budget);
void sr_system_free(sr_system **system);

/* Runs ticks [from, to), parents before their children. `sounds` is NULL unless purpose.for_sound is set. */
bool sr_system_advance(sr_system *system, int32_t from, int32_t to, sr_purpose purpose, sr_sound_events *sounds,
                       sr_pool *pool, sr_error *error);

/* Appends the sounds made from `from` up to `to`, in seconds on the instance's clock, in order of time. It runs
 * only the emitters that lead to a sound. */
bool sr_instance_sounds(const sr_effect_instance *instance, double from, double to, sr_sound_events *sounds,
                        sr_pool *pool, sr_error *error);
