/* One gas in one instance: its fluid, and what joins that to the scene's particles, forces and objects. */
#pragma once

#include "sim/batch.h"
#include "sim/budget.h"
#include "sim/gas/solids.h"

typedef struct sr_gas_state {
    const sr_gas *gas;
    const sr_effect_instance *instance;
    sr_gas_grid grid;
    float step_seconds;
    sr_fluid *fluid; /* NULL until it is first fed */
    sr_solids solids;
    SR_ARRAY(sr_deposit) deposits; /* since its last step */
    sr_memory_budget *budget;
    size_t claimed;
} sr_gas_state;

void sr_gas_state_start(sr_gas_state *state, const sr_gas *gas, const sr_effect_instance *instance, bool rough,
                        sr_memory_budget *budget);
void sr_gas_state_release(sr_gas_state *state);

/* Takes in a batch that has just run `tick`. */
void sr_gas_state_feed(sr_gas_state *state, const sr_source *source, const sr_batch *batch, int32_t tick);
/* At the first tick of each stride, steps it to the end of that stride. Fails past the budget's limit. */
bool sr_gas_state_advance(sr_gas_state *state, int32_t tick, sr_pool *pool, sr_error *error);

/* At each particle's position, times `weight` unless that is NULL. */
void sr_gas_state_velocity(const sr_gas_state *state, const sr_block *block, const float *weight, sr_lanes *velocity);

/* Saves it, or loads it into one that has just started. */
void sr_gas_state_transfer(sr_gas_state *state, sr_archive *archive, sr_pool *pool);
