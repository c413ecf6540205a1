#include "sim/emitter_state.h"

#include "sim/step.h"

#include <stdlib.h>

enum { MOST_BATCHES_A_JOB = 8, STEPS_A_JOB = 16 };

/* Some ticks for some batches; those from `first_newborn` on have yet to be made from the births. */
typedef struct {
    sr_emitter_state *state;
    int32_t from, to;
    sr_purpose purpose;
    sr_spawn_queues *queues;
    size_t first, first_newborn, first_queue, batches_a_job;
} tick_range;

void sr_emitter_state_start(sr_emitter_state *state, sr_source source, size_t most, sr_memory_budget *budget)
{
    const double alive = sr_emitter_most_alive(source.emitter);
    *state = (sr_emitter_state){.most = most, .thinning = 1, .budget = budget};
    /* An unbounded rate says nothing of how many there will be. */
    if (most && isfinite(alive) && source.emitter->rate.high[0] < 1e8f)
        state->thinning += (uint32_t)(fmin(alive, SR_MAX_PARTICLES) / (double)most);
    source.pairings = &state->pairings;
    sr_schedule_start(&state->schedule, &source);
}

void sr_emitter_state_release(sr_emitter_state *state)
{
    for (size_t i = 0; i < state->batches.count; i++)
        free(state->batches.items[i]);
    if (state->claimed)
        sr_budget_release(state->budget, state->claimed);
    free(state->batches.items);
    free(state->births.items);
    free(state->spawned.items);
    sr_pairings_release(&state->pairings);
    sr_schedule_release(&state->schedule);
}

int32_t sr_emitter_state_first_needed(const sr_emitter_state *state, int32_t goal)
{
    const sr_source *source = &state->schedule.source;
    return sr_emitter_first_needed(source->emitter, goal, source->tick_rate);
}

/* A batch runs through all its ticks while it is in cache. */
static void run_job(void *context, size_t job, int worker)
{
    (void)worker;
    const tick_range *range = context;
    sr_emitter_state *state = range->state;
    const sr_source *source = &state->schedule.source;
    const size_t first = range->first + job * range->batches_a_job;
    sr_spawn_queue queue = {range->purpose, state->budget};
    for (size_t i = first; i < first + range->batches_a_job && i < state->batches.count; i++) {
        int32_t tick = range->from;
        if (i >= range->first_newborn) {
            const size_t born = (i - range->first_newborn) * SR_BLOCK, left = state->births.count - born;
            state->batches.items[i] =
                sr_batch_spawn(source, state->births.items + born, left < SR_BLOCK ? (int)left : SR_BLOCK);
            tick = state->births.items[born].tick;
        } else {
            sr_batch_prefetch(state->batches.items[i], SR_IN_POSITION);
        }
        sr_batch *batch = state->batches.items[i];
        const bool moved = source->emitter->separate && i < range->first_newborn;
        while (tick < range->to && !queue.overflow && sr_step(source, batch, tick, moved, &queue))
            tick++;
        sr_batch_compact(batch, range->to - 1, source->tick_rate);
    }
    if (source->emitter->events.count)
        range->queues->items[range->first_queue + job] = queue;
}

/* Makes the pending births, and steps them and the batches from range.first on. */
static void run(tick_range range, sr_pool *pool)
{
    sr_emitter_state *state = range.state;
    range.first_newborn = state->batches.count;
    for (size_t born = 0; born < state->births.count; born += SR_BLOCK)
        SR_PUSH(state->batches, NULL);
    /* A job has to be worth waking a thread for. */
    range.batches_a_job =
        (size_t)sr_min_int(STEPS_A_JOB / sr_max_int(range.to - range.from, 1) + 1, MOST_BATCHES_A_JOB);
    const size_t jobs = (state->batches.count - range.first + range.batches_a_job - 1) / range.batches_a_job;
    range.first_queue = range.queues->count;
    if (state->schedule.source.emitter->events.count) {
        range.queues->count += jobs;
        SR_RESERVE(*range.queues, range.queues->count);
    }
    sr_pool_for(pool, jobs, run_job, &range);
    state->births.count = 0;
}

static void compact(sr_emitter_state *state)
{
    size_t kept = 0;
    state->held = 0;
    for (size_t i = 0; i < state->batches.count; i++) {
        sr_batch *batch = state->batches.items[i];
        state->held += (size_t)batch->count;
        if (batch->count == 0 || (kept && sr_batch_merge(state->batches.items[kept - 1], batch)))
            free(batch);
        else
            state->batches.items[kept++] = batch;
    }
    state->batches.count = kept;
}

static bool update_claim(sr_emitter_state *state, size_t particles)
{
    const size_t bytes = particles * sr_budget_cost(state->schedule.source.emitter);
    if (bytes < state->claimed)
        sr_budget_release(state->budget, state->claimed - bytes);
    else if (bytes > state->claimed && !sr_budget_claim(state->budget, bytes - state->claimed))
        return false;
    state->claimed = bytes;
    return true;
}

void sr_emitter_state_transfer(sr_emitter_state *state, sr_archive *archive)
{
    sr_schedule *schedule = &state->schedule;
    const sr_layout *layout = &schedule->source.emitter->layout;
    sr_archive_bytes(archive, &schedule->refilled, sizeof schedule->refilled);
    sr_archive_bytes(archive, &schedule->summed_until, sizeof schedule->summed_until);
    sr_archive_bytes(archive, &schedule->rate_sum, sizeof schedule->rate_sum);
    const size_t count = sr_archive_count(archive, state->batches.count, sizeof(float));
    for (size_t i = 0; i < count; i++) {
        if (archive->loading)
            SR_PUSH(state->batches, sr_batch_new(layout));
        sr_batch *batch = state->batches.items[i];
        batch->count = (int)fmin((double)sr_archive_count(archive, (size_t)batch->count, sizeof(float)), SR_BLOCK);
        for (int slot = 0; slot < layout->slot_count; slot++)
            sr_archive_bytes(archive, batch->slots[slot], (size_t)sr_lanes_for(batch->count) * sizeof(float));
        state->held += archive->loading ? (size_t)batch->count : 0;
    }
    archive->failed |= !update_claim(state, state->held);
}

static bool schedule_births(sr_emitter_state *state, int32_t from, int32_t to, sr_error *error)
{
    const sr_emitter *emitter = state->schedule.source.emitter;
    const size_t room = sr_budget_room(state->budget, emitter);
    if (from < to && !sr_schedule_births(&state->schedule, from, to, state->thinning, room, &state->births))
        return sr_budget_refuse(emitter, error);
    /* Those that min_alive will add are born later in the tick. */
    const size_t count = state->held + state->births.count + state->spawned.count,
                 least = (size_t)emitter->min_alive / state->thinning;
    return update_claim(state, count > least ? count : least) || sr_budget_refuse(emitter, error);
}

/* Takes in the spawned births from `*taken` on, up to the first that is not before `to`. */
static void take_spawned(sr_emitter_state *state, size_t *taken, int32_t to)
{
    const size_t thinning = state->most ? state->spawned.count / state->most + 1 : 1;
    for (; *taken < state->spawned.count && state->spawned.items[*taken].tick < to; ++*taken)
        if (thinning == 1 || sr_mix(state->spawned.items[*taken].id) % thinning == 0)
            SR_PUSH(state->births, state->spawned.items[*taken]);
}

typedef SR_ARRAY(float) death_times;

static int compare_times(const void *a, const void *b)
{
    return SR_COMPARE(*(const float *)a, *(const float *)b);
}

/* Counts those alive at the start of a tick, and notes when within it any of them die. */
static size_t count_alive(const sr_emitter_state *state, int32_t tick, death_times *deaths)
{
    const float tick_rate = state->schedule.source.tick_rate;
    size_t alive = 0;
    for (size_t b = 0; b < state->batches.count; b++) {
        const sr_batch *batch = state->batches.items[b];
        const float *end = sr_batch_read(batch, SR_END);
        sr_lanes ages;
        sr_batch_ages(batch, tick, 0, tick_rate, ages);
        for (int i = 0; i < batch->count; i++) {
            const float ticks_left = (end[i] - ages[i]) * tick_rate;
            alive += ticks_left > 0;
            if (ticks_left > 0 && ticks_left < 1)
                SR_PUSH(*deaths, ticks_left);
        }
    }
    if (deaths->count)
        qsort(deaths->items, deaths->count, sizeof(float), compare_times);
    return alive;
}

/* Applies min_alive and max_alive to the births of one tick. */
static void apply_alive_limits(sr_emitter_state *state, int32_t tick)
{
    const sr_emitter *emitter = state->schedule.source.emitter;
    const size_t least = ((size_t)emitter->min_alive + state->thinning - 1) / state->thinning;
    const size_t most =
        emitter->max_alive ? ((size_t)emitter->max_alive + state->thinning - 1) / state->thinning : SIZE_MAX;
    death_times deaths = {0};
    size_t alive = count_alive(state, tick, &deaths);
    if (alive < least)
        sr_schedule_refill(&state->schedule, tick, least - alive, &state->births);
    sr_births_sort(&state->births);

    size_t admitted = 0, dead = 0;
    for (size_t i = 0; i < state->births.count; i++) {
        const sr_birth birth = state->births.items[i];
        /* A steady rate replaces each particle at the instant it dies; rounding must not decide that. */
        for (; dead < deaths.count && deaths.items[dead] <= birth.fraction + 1e-4f; dead++)
            alive--;
        if (alive < most) {
            state->births.items[admitted++] = birth;
            alive++;
        }
    }
    state->births.count = admitted;
    free(deaths.items);
}

bool sr_emitter_state_advance(sr_emitter_state *state, int32_t from, int32_t to, sr_purpose purpose,
                              sr_spawn_queues *queues, sr_pool *pool, sr_error *error)
{
    const sr_emitter *emitter = state->schedule.source.emitter;
    size_t taken = 0;
    if (!emitter->max_alive && !emitter->min_alive) {
        if (!schedule_births(state, sr_max_int(from, sr_emitter_state_first_needed(state, purpose.goal)), to, error))
            return false;
        take_spawned(state, &taken, to);
        sr_births_sort(&state->births);
        run((tick_range){state, from, to, purpose, queues}, pool);
        compact(state);
    } else {
        /* Who may be born depends on who has died, so the living go first, a tick at a time. */
        sr_births_sort(&state->spawned);
        for (int32_t tick = from; tick < to; tick++) {
            run((tick_range){state, tick, tick + 1, purpose, queues}, pool);
            if (!schedule_births(state, tick, tick + 1, error))
                return false;
            take_spawned(state, &taken, tick + 1);
            apply_alive_limits(state, tick);
            run((tick_range){state, tick, tick + 1, purpose, queues, state->batches.count}, pool);
            compact(state);
        }
    }
    state->spawned.count = 0;
    return update_claim(state, state->held) || sr_budget_refuse(emitter, error);
}
