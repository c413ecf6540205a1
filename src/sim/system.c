#include "sim/system.h"

#include "sim/target/survey.h"

#include <stdlib.h>

static size_t gas_count(const sr_system *system)
{
    return system->gases ? system->effect->gas_count : 0;
}

static void start_group(sr_system *system, bool stepped)
{
    const sr_effect *effect = system->effect;
    for (size_t i = 0; i < effect->emitter_count; i++) {
        if (effect->emitters[i]->stepped != stepped)
            continue;
        sr_source source = sr_source_of(system->instance, effect->emitters[i]);
        source.gases = system->gases;
        sr_emitter_state_start(&system->emitters[i], source, system->most, system->budget);
    }
    for (size_t i = 0; stepped && i < gas_count(system); i++)
        sr_gas_state_start(&system->gases[i], effect->gases[i], system->instance, system->most > 0, system->budget);
}

static void release_group(sr_system *system, bool stepped)
{
    for (size_t i = 0; i < system->effect->emitter_count; i++)
        if (system->effect->emitters[i]->stepped == stepped)
            sr_emitter_state_release(&system->emitters[i]);
    for (size_t i = 0; stepped && i < gas_count(system); i++)
        sr_gas_state_release(&system->gases[i]);
}

sr_system *sr_system_new(const sr_effect_instance *instance, const sr_sim_options *options, sr_memory_budget *budget)
{
    const sr_effect *effect = instance->effect;
    sr_system *system = sr_alloc(1, sizeof *system + effect->emitter_count * sizeof(sr_emitter_state));
    *system = (sr_system){effect, instance, options->most, budget};
    bool needed = false;
    for (size_t i = 0; i < effect->gas_count; i++)
        needed =
            needed || (options->for_sound ? effect->gases_audible : options->shows_gases || effect->gases[i]->carries);
    system->gases = needed ? sr_alloc(effect->gas_count, sizeof(sr_gas_state)) : NULL;
    start_group(system, false);
    start_group(system, true);
    return system;
}

void sr_system_free(sr_system **system)
{
    if (!*system)
        return;
    release_group(*system, false);
    release_group(*system, true);
    sr_steering_free(&(*system)->steering);
    sr_pile_free(&(*system)->pile);
    free((*system)->gases);
    free(*system);
    *system = NULL;
}

/* Passes births to the emitters that they are for. */
static bool deliver(sr_system *system, sr_spawn_queue *queue, sr_sound_events *sounds, sr_error *error)
{
    for (size_t i = 0; i < queue->births.count && !queue->overflow; i++) {
        const sr_birth *birth = &queue->births.items[i];
        sr_emitter_state *state = &system->emitters[birth->parent->child->index];
        const size_t cost = sr_budget_cost(birth->parent->child);
        state->claimed += cost;
        queue->claimed -= cost;
        SR_PUSH(state->spawned, *birth);
    }
    for (size_t i = 0; sounds && i < queue->sounds.count; i++)
        SR_PUSH(*sounds, queue->sounds.items[i]);
    free(queue->births.items);
    free(queue->sounds.items);
    return !queue->overflow || sr_budget_refuse(queue->overflow, error);
}

/* Pairs the births of the epoch that starts at `first`. The trial depends on nothing that the system has done so far.
 */
static bool pair_epoch(const sr_system *system, sr_emitter_state *state, int32_t first, sr_pool *pool, sr_error *error)
{
    enum { TICKS_A_RUN = 64 };
    const sr_emitter *emitter = state->schedule.source.emitter;
    sr_memory_budget budget = {0};
    sr_system *trial = sr_system_new(system->instance, &(sr_sim_options){system->most}, &budget);
    trial->trial = true;
    trial->only = emitter->stepped || emitter->spawned || emitter->events.count ? NULL : emitter;
    sr_purpose purpose = {first, .stepped = emitter->stepped};
    bool ok = true;
    for (int32_t tick = 0; ok && tick < first; tick += TICKS_A_RUN)
        ok = sr_system_advance(trial, tick, sr_min_int(tick + TICKS_A_RUN, first), purpose, NULL, pool, error);
    sr_survey *survey = sr_survey_new(&state->schedule.source, first);
    const sr_emitter_state *watched = &trial->emitters[emitter->index];
    for (bool more = true; ok && more; purpose.goal++) {
        ok = sr_system_advance(trial, purpose.goal, purpose.goal + 1, purpose, NULL, pool, error);
        more = ok && sr_survey_observe(survey, watched->batches.items, watched->batches.count, purpose.goal);
    }
    sr_system_free(&trial);
    if (ok)
        SR_PUSH(state->pairings.epochs, sr_survey_pair(survey, pool));
    sr_survey_free(&survey);
    return ok;
}

/* Leaves the emitter with the pairings that its births in ticks [from, to) need, and no earlier ones. */
static bool pair_births(const sr_system *system, sr_emitter_state *state, int32_t from, int32_t to, sr_pool *pool,
                        sr_error *error)
{
    const sr_source *source = &state->schedule.source;
    if (system->trial || !sr_targets_paired(&source->emitter->targets))
        return true;
    sr_pairings *pairings = &state->pairings;
    const int32_t ticks = sr_epoch_ticks(system->effect), end = sr_survey_births_end(source);
    sr_pairings_drop(pairings, from < end ? from : INT32_MAX);
    int64_t next =
        pairings->epochs.count ? pairings->epochs.items[pairings->epochs.count - 1].end : from - from % ticks;
    for (to = sr_min_int(to, end); from < to && next < to; next += ticks)
        if (!pair_epoch(system, state, (int32_t)next, pool, error))
            return false;
    return true;
}

static bool advance_emitters(sr_system *system, int32_t from, int32_t to, sr_purpose purpose, sr_sound_events *sounds,
                             sr_pool *pool, sr_error *error)
{
    const sr_effect *effect = system->effect;
    sr_spawn_queues queues = {0};
    bool ok = true;
    for (size_t i = 0; i < effect->emitter_count && ok; i++) {
        const size_t index = effect->parents_first[i], delivered = queues.count;
        if (!sr_purpose_runs(purpose, effect->emitters[index]) || (system->only && system->only->index != index))
            continue;
        sr_emitter_state *state = &system->emitters[index];
        const int32_t first_birth = effect->emitters[index]->spawned
                                        ? from
                                        : sr_max_int(from, sr_emitter_state_first_needed(state, purpose.goal));
        ok = pair_births(system, state, first_birth, to, pool, error) &&
             sr_emitter_state_advance(state, from, to, purpose, &queues, pool, error);
        for (size_t b = delivered; b < queues.count; b++)
            ok = deliver(system, &queues.items[b], sounds, error) && ok;
    }
    for (size_t b = 0; b < queues.count; b++) {
        sr_arena_free(&queues.items[b].parents);
        sr_budget_release(queues.items[b].budget, queues.items[b].claimed);
    }
    free(queues.items);
    return ok;
}

static bool advance_gases(sr_system *system, int32_t tick, sr_pool *pool, sr_error *error)
{
    for (const sr_emitter_state *state = system->emitters; state < system->emitters + system->effect->emitter_count;
         state++) {
        const sr_source *source = &state->schedule.source;
        for (size_t i = 0; source->emitter->feed.gas && i < state->batches.count; i++)
            sr_gas_state_feed(&system->gases[source->emitter->feed.gas->index], source, state->batches.items[i], tick);
    }
    for (size_t i = 0; i < gas_count(system); i++)
        if (!sr_gas_state_advance(&system->gases[i], tick, pool, error))
            return false;
    return true;
}

/* Flocks look before anything moves. */
static void meet_neighbours(sr_system *system, int32_t tick, sr_pool *pool)
{
    const sr_effect *effect = system->effect;
    for (size_t i = 0; i < effect->emitter_count; i++)
        if (effect->emitters[i]->flock_count)
            sr_steer(&system->steering, system->emitters, i, tick, pool);
    sr_pile_move(&system->pile, system->emitters, effect->emitter_count, tick, pool);
}

bool sr_system_advance(sr_system *system, int32_t from, int32_t to, sr_purpose purpose, sr_sound_events *sounds,
                       sr_pool *pool, sr_error *error)
{
    if (!purpose.stepped || !(system->gases || system->effect->interacts))
        return advance_emitters(system, from, to, purpose, sounds, pool, error);
    for (int32_t tick = from; tick < to; tick++) {
        if (system->effect->interacts)
            meet_neighbours(system, tick, pool);
        if (!advance_emitters(system, tick, tick + 1, purpose, sounds, pool, error) ||
            (system->gases && !advance_gases(system, tick, pool, error)))
            return false;
    }
    return true;
}

void sr_system_restart_stepped(sr_system *system)
{
    release_group(system, true);
    start_group(system, true);
}

void sr_system_transfer_stepped(sr_system *system, sr_archive *archive, sr_pool *pool)
{
    for (size_t i = 0; i < system->effect->emitter_count; i++)
        if (system->effect->emitters[i]->stepped)
            sr_emitter_state_transfer(&system->emitters[i], archive);
    for (size_t i = 0; i < gas_count(system); i++)
        sr_gas_state_transfer(&system->gases[i], archive, pool);
}

/* A frame lies between a gas's last two states, and a checkpoint holds only one. */
int32_t sr_system_last_start(const sr_system *system, int32_t goal)
{
    int32_t start = goal;
    for (size_t i = 0; i < gas_count(system); i++)
        start = sr_min_int(start, goal - goal % system->effect->gases[i]->stride);
    return start;
}

sr_system_load sr_system_stepped_load(const sr_system *system)
{
    enum { EMITTER_WORK = 200, GAS_BYTES_A_WORK = 12, FLOCK_WORK = 20, CONTACT_WORK = 60 };
    sr_system_load load = {0};
    for (size_t i = 0; i < system->effect->emitter_count; i++) {
        const sr_emitter *emitter = system->effect->emitters[i];
        const double held = emitter->stepped ? (double)system->emitters[i].held : 0;
        load.work += EMITTER_WORK * emitter->stepped +
                     held * (1 + FLOCK_WORK * emitter->flock_count + (emitter->separate ? CONTACT_WORK : 0));
        load.bytes += held * emitter->layout.slot_count * sizeof(float);
    }
    for (size_t i = 0; i < gas_count(system); i++) {
        load.work += (double)system->gases[i].claimed / GAS_BYTES_A_WORK / system->gases[i].gas->stride;
        load.bytes += (double)system->gases[i].claimed / 3;
    }
    return load;
}
