/* What an emitter's `flock` and `separate` forces need at loading. */
#pragma once

#include "sim/effect.h"

/* After its forces and colliders are prepared. The emitters that `with` names are found by sr_effect_resolve. */
bool sr_neighbours_prepare(sr_emitter *emitter, const sr_effect *effect, sr_error *error);
