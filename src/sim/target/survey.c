#include "sim/target/survey.h"

#include "sim/birth/birth.h"
#include "sim/target/transport.h"

#include <stdlib.h>

/* The births of one tick. They are all measured at one moment, or a random `by` would blur their strands. */
typedef struct {
    int32_t due; /* the tick at whose end that is */
    float trip;  /* seconds from their birth to their arrival */
} cohort;

typedef struct {
    SR_ARRAY(uint32_t) keys;
    SR_ARRAY(sr_vec) positions;
} population;

struct sr_survey {
    const sr_source *source;
    int32_t first, births_end, last_due;
    cohort *cohorts;
    /* Those that die on the way are paired apart, so that they leave no hole in the target. */
    population arriving, dying;
};

int32_t sr_survey_births_end(const sr_source *source)
{
    const sr_effect *effect = source->instance->effect;
    double last = sr_emitter_last_birth(source->emitter);
    for (size_t i = 0; source->emitter->spawned && i < effect->emitter_count; i++)
        if (effect->emitters[i]->events.count && sr_emitter_last_birth(effect->emitters[i]) >= 0)
            last = fmax(last, sr_emitter_last_birth(effect->emitters[i]) + effect->emitters[i]->family_life);
    last = fmin(last, sr_targets_end(&source->emitter->targets));
    return (int32_t)fmin(fmax(floor(last * source->tick_rate + 0.01) + 1, 0), INT32_MAX);
}

sr_survey *sr_survey_new(const sr_source *source, int32_t first)
{
    const int32_t ticks = sr_epoch_ticks(source->instance->effect);
    sr_survey *self = sr_alloc(1, sizeof *self);
    *self = (sr_survey){source, first, first + sr_min_int(ticks, sr_survey_births_end(source) - first),
                        .cohorts = sr_alloc((size_t)ticks, sizeof(cohort))};
    return self;
}

void sr_survey_free(sr_survey **survey)
{
    sr_survey *self = *survey;
    if (!self)
        return;
    free(self->cohorts);
    free(self->arriving.keys.items);
    free(self->arriving.positions.items);
    free(self->dying.keys.items);
    free(self->dying.positions.items);
    free(self);
    *survey = NULL;
}

static void time_cohort(sr_survey *self, sr_batch *const *batches, size_t count, int32_t tick)
{
    const sr_source *source = self->source;
    const sr_effect_instance *instance = source->instance;
    const float now = (float)tick / source->tick_rate;
    _Alignas(64) sr_lanes t, age = {0}, by, seconds;
    for (int i = 0; i < SR_BLOCK; i++)
        t[i] = now;
    double born = 0, trips = 0, halves = 0;
    for (size_t b = 0; b < count; b++) {
        const sr_batch *batch = batches[b];
        const sr_lane_int *birth_tick = sr_batch_birth_ticks(batch);
        if (!batch->count || birth_tick[batch->count - 1] != tick)
            continue;
        sr_block block = {0};
        sr_batch_view(batch, instance->seed, instance->period, instance->clip, &block);
        block.input[SR_IN_T] = t;
        block.input[SR_IN_AGE] = age;
        sr_target_timing(&source->emitter->targets, 0, &block, &by, &seconds);
        for (int i = 0; i < batch->count; i++)
            if (birth_tick[i] == tick) {
                born++;
                trips += by[i] - now;
                halves += seconds[i] / 2;
            }
    }
    if (born == 0)
        return;
    const double wait = fmin(fmax((trips - halves) / born * source->tick_rate, 0), sr_epoch_ticks(instance->effect));
    self->cohorts[tick - self->first] = (cohort){tick + (int32_t)wait, (float)(trips / born)};
    self->last_due = sr_max_int(self->last_due, tick + (int32_t)wait);
}

/* Takes the particles that are due, and those that have died in this tick without being so. */
static void record(sr_survey *self, const sr_batch *batch, int32_t tick)
{
    const sr_lane_int *birth_tick = sr_batch_birth_ticks(batch);
    const sr_lane_uint *key = (const sr_lane_uint *)sr_batch_read(batch, SR_IN_KEY);
    const float *end = sr_batch_read(batch, SR_END);
    _Alignas(64) sr_lanes before, after;
    sr_batch_ages(batch, tick, 0, self->source->tick_rate, before);
    sr_batch_ages(batch, tick + 1, 0, self->source->tick_rate, after);
    for (int i = 0; i < batch->count; i++) {
        if (birth_tick[i] < self->first || birth_tick[i] >= self->births_end)
            continue;
        const cohort *own = &self->cohorts[birth_tick[i] - self->first];
        if (tick > own->due || (tick < own->due && after[i] < end[i]) || before[i] >= end[i])
            continue;
        const sr_vec position = SR_LANE(sr_batch_vector(batch, SR_IN_POSITION), i);
        population *group = end[i] > own->trip ? &self->arriving : &self->dying;
        SR_PUSH(group->keys, key[i]);
        SR_PUSH(group->positions, sr_select_vec(sr_dot(position, position) < 1e30f, position, (sr_vec){0, 0, 0}));
    }
}

bool sr_survey_observe(sr_survey *survey, sr_batch *const *batches, size_t count, int32_t tick)
{
    if (tick < survey->births_end)
        time_cohort(survey, batches, count, tick);
    for (size_t i = 0; i < count; i++)
        record(survey, batches[i], tick);
    return tick + 1 < survey->births_end || tick < survey->last_due;
}

typedef struct {
    const sr_survey *survey;
    size_t target, count;
    sr_vec *places;
} place_list;

static void list_places(void *context, size_t item, int worker)
{
    (void)worker;
    const place_list *list = context;
    const size_t first = item * SR_BLOCK, count = list->count - first < SR_BLOCK ? list->count - first : SR_BLOCK;
    sr_birth births[SR_BLOCK];
    for (size_t i = 0; i < count; i++)
        births[i] = sr_stand_in((sr_birth){list->survey->first}, (uint32_t)(first + i), (uint32_t)list->count);
    sr_target_places(list->survey->source, list->target, births, (int)count, list->places + first);
}

/* Fisher-Yates, from the inside out. */
static void shuffle(uint32_t *match, size_t count, uint32_t seed)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = sr_hash(seed, i) % (i + 1);
        match[i] = match[other];
        match[other] = i;
    }
}

static void pair_population(const sr_survey *self, const population *group, const sr_pairing *pairing, sr_pool *pool)
{
    const sr_items *targets = &self->source->emitter->targets;
    const size_t count = group->keys.count;
    if (!count)
        return;
    place_list list = {self, .count = count, .places = sr_alloc(count, sizeof(sr_vec))};
    sr_vec *reached = sr_alloc(count, sizeof(sr_vec));
    uint32_t *match = sr_alloc(count, sizeof(uint32_t));
    for (; list.target < targets->count; list.target++) {
        sr_pool_for(pool, (count + SR_BLOCK - 1) / SR_BLOCK, list_places, &list);
        if (sr_target_settings_at(targets, list.target)->pair == SR_PAIR_NEAR)
            sr_transport(list.target ? reached : group->positions.items, list.places, count, match, pool);
        else
            shuffle(match, count, sr_hash(self->source->key, (uint32_t)list.target));
        for (size_t i = 0; i < count; i++) {
            reached[i] = list.places[match[i]];
            sr_pairing_add(pairing, group->keys.items[i], (uint32_t)count)->index[list.target] = match[i];
        }
    }
    free(match);
    free(reached);
    free(list.places);
}

sr_pairing sr_survey_pair(const sr_survey *survey, sr_pool *pool)
{
    const sr_source *source = survey->source;
    const sr_pairing pairing =
        sr_pairing_new(survey->first, survey->first + sr_epoch_ticks(source->instance->effect),
                       survey->arriving.keys.count + survey->dying.keys.count, source->emitter->targets.count);
    pair_population(survey, &survey->arriving, &pairing, pool);
    pair_population(survey, &survey->dying, &pairing, pool);
    return pairing;
}
