/* What an effect does to the footage itself. */
#pragma once

#include "draw/footage/haze.h"
#include "draw/footage/spill.h"

/* Either may be NULL. */
typedef struct sr_plate_effects {
    const sr_haze *haze;
    const sr_spill *spill;
} sr_plate_effects;

/* As sr_plate_draw, for a tile. `effects` may be NULL. */
void sr_plate_effects_draw(const sr_plate_effects *effects, const sr_plate *plate, const sr_layer *tile);
