/* The cells of a gas that its obstacles fill. */
#pragma once

#include "sim/gas/gas.h"
#include "sim/world/hits.h"

typedef struct {
    const sr_gas *gas;
    const sr_effect_instance *instance;
    sr_gas_grid grid;
    sr_lattice lattice;
    uint8_t *field, *fixed; /* as in sr_fluid_rules; the same for those that never move */
    int8_t *crossings;      /* scratch */
    sr_obstacle *obstacles;
    sr_box moved; /* holds what the two fields differ in */
    bool moving;
    bool floored; /* the ground closes the box's lower side */
} sr_solids;

/* The arena owns its memory. */
void sr_solids_start(sr_solids *solids, sr_arena *arena, const sr_gas *gas, const sr_effect_instance *instance,
                     sr_gas_grid grid);
void sr_solids_move(sr_solids *solids, int32_t tick);
