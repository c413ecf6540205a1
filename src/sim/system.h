/* A particle system: the emitters and gases of one instance. */
#pragma once

#include "sim/emitter_state.h"
#include "sim/gas/gas_state.h"
#include "sim/neighbour/pile.h"
#include "sim/neighbour/steering.h"

typedef struct {
    size_t most; /* above 0, each emitter keeps an even sample of about so many births alive, and gases are rough */
    bool shows_gases; /* or else they are run only if they carry particles */
    bool for_sound;
    const char *cache; /* the folder of checkpoints, or NULL */
} sr_sim_options;

typedef struct {
    const sr_effect *effect;
    const sr_effect_instance *instance;
    size_t most;
    sr_memory_budget *budget;
    sr_gas_state *gases;    /* NULL if they are not run */
    bool trial;             /* it runs ahead of another, to pair particles with targets, and so pairs none itself */
    const sr_emitter *only; /* if a trial needs no other */
    sr_steering *steering;
    sr_pile *pile;
    sr_emitter_state emitters[]; /* in file order */
} sr_system;

sr_system *sr_system_new(const sr_effect_instance *instance, const sr_sim_options *options, sr_memory_budget *budget);
void sr_system_free(sr_system **system);

/* Runs ticks [from, to), parents before their children. In each tick, particles read a gas and their neighbours as the
 * tick before left them, and then feed the gas. `sounds` may be NULL. */
bool sr_system_advance(sr_system *system, int32_t from, int32_t to, sr_purpose purpose, sr_sound_events *sounds,
                       sr_pool *pool, sr_error *error);

/* These concern the stepped emitters and the gases. */
void sr_system_restart_stepped(sr_system *system);
void sr_system_transfer_stepped(sr_system *system, sr_archive *archive, sr_pool *pool);
/* The latest tick that it can start from, and still have all that a frame within `goal` needs. */
int32_t sr_system_last_start(const sr_system *system, int32_t goal);

typedef struct {
    double work;  /* of a tick, as so many plain particles */
    double bytes; /* of a checkpoint */
} sr_system_load;
sr_system_load sr_system_stepped_load(const sr_system *system);
