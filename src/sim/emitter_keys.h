/* From the keys of an emitter to one that can be simulated. */
#pragma once

#include "sim/effect.h"

extern const sr_key sr_emitter_keys[];

/* Finishes an emitter that was bound from `from`. `drawn_reads` is what its drawing reads of a particle. */
bool sr_emitter_prepare(sr_emitter *emitter, const sr_effect *effect, sr_scoped from, sr_inputs drawn_reads,
                        sr_error *error);
