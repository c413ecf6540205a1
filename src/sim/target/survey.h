/* Watches a trial run of an emitter, to learn where its forces have taken each particle when it is halfway to its first
 * target, and pairs the particles with places by that. Pairing by birthplace would miss the strands that form later. */
#pragma once

#include "base/pool.h"
#include "sim/batch.h"
#include "sim/effect.h"
#include "sim/target/pairing.h"

/* The ticks of an epoch. An emitter that never stops has to be paired a part at a time. */
static inline int32_t sr_epoch_ticks(const sr_effect *effect)
{
    return 16 * effect->tick_rate;
}

/* The tick after the last in which the emitter can bear a particle that has any way to go. */
int32_t sr_survey_births_end(const sr_source *source);

typedef struct sr_survey sr_survey;

/* Of the births in the epoch that starts at tick `first`. The source is borrowed. */
sr_survey *sr_survey_new(const sr_source *source, int32_t first);
void sr_survey_free(sr_survey **survey);

/* After each tick from the first on, with the emitter's batches. False once it has seen enough. */
bool sr_survey_observe(sr_survey *survey, sr_batch *const *batches, size_t count, int32_t tick);
sr_pairing sr_survey_pair(const sr_survey *survey, sr_pool *pool);
