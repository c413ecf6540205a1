#include "sim/sim.h"

#include "sim/playback.h"

#include <stdlib.h>

/* An instance has a system only while any of its particles can be alive. */
typedef struct {
    const sr_effect_instance *instance;
    double begin, end;
    sr_playback playback;
    int32_t goal;
    float fraction, pace, faded;
    sr_error *failure;
} instance_state;

typedef struct {
    const instance_state *owner;
    const sr_emitter_state *state;
} ranked_emitter;

struct sr_sim {
    instance_state *states; /* by when they begin */
    size_t count;
    sr_sim_options options;
    sr_pool *pool;
    sr_memory_budget budget;
    double now;
    size_t begun; /* by now; only those in `in_range` can still be seen, so a frame never looks at the rest */
    SR_ARRAY(instance_state *) in_range, active;
    SR_ARRAY(ranked_emitter) ranked;
    SR_ARRAY(sr_slice) slices;
    SR_ARRAY(sr_gas_moment) gases;
};

static int compare_beginnings(const void *first, const void *second)
{
    const instance_state *a = first, *b = second;
    return a->begin != b->begin ? SR_COMPARE(a->begin, b->begin) : SR_COMPARE(a->instance, b->instance);
}

sr_sim *sr_sim_new(const sr_effect_instance *instances, size_t count, sr_sim_options options, sr_pool *pool)
{
    sr_sim *sim = sr_alloc(1, sizeof *sim);
    *sim = (sr_sim){sr_alloc(count, sizeof(instance_state)), count, options, pool};
    for (size_t i = 0; i < count; i++)
        sim->states[i] = (instance_state){&instances[i],
                                          sr_instance_begin(&instances[i]),
                                          sr_instance_end(&instances[i]),
                                          {&instances[i], &sim->options, &sim->budget}};
    qsort(sim->states, count, sizeof(instance_state), compare_beginnings);
    return sim;
}

static void reset(instance_state *self)
{
    sr_playback_reset(&self->playback);
    free(self->failure);
    self->failure = NULL;
}

void sr_sim_free(sr_sim **sim)
{
    if (!*sim)
        return;
    for (size_t i = 0; i < (*sim)->count; i++)
        reset(&(*sim)->states[i]);
    free((*sim)->states);
    free((*sim)->in_range.items);
    free((*sim)->active.items);
    free((*sim)->ranked.items);
    free((*sim)->slices.items);
    free((*sim)->gases.items);
    free(*sim);
    *sim = NULL;
}

static void advance(void *context, size_t item, int worker)
{
    (void)worker;
    sr_sim *sim = context;
    instance_state *self = sim->active.items[item];
    if (self->failure)
        reset(self);
    sr_error error = {0};
    if (sr_playback_seek(&self->playback, self->goal, sim->pool, &error))
        return;
    self->failure = sr_alloc(1, sizeof error);
    *self->failure = error;
}

static int compare_ranks(const void *first, const void *second)
{
    const ranked_emitter *a = first, *b = second;
    const size_t a_rank = a->state->schedule.source.rank, b_rank = b->state->schedule.source.rank;
    if (a_rank != b_rank)
        return SR_COMPARE(a_rank, b_rank);
    const sr_effect_instance *ours = a->owner->instance, *theirs = b->owner->instance;
    return ours->ahead != theirs->ahead ? SR_COMPARE(theirs->ahead, ours->ahead) : SR_COMPARE(ours, theirs);
}

static void list_slices(sr_sim *sim)
{
    sim->ranked.count = 0;
    for (size_t p = 0; p < sim->active.count; p++) {
        const instance_state *self = sim->active.items[p];
        for (size_t i = 0; i < self->instance->effect->emitter_count; i++)
            if (self->playback.system->emitters[i].held)
                SR_PUSH(sim->ranked, (ranked_emitter){self, &self->playback.system->emitters[i]});
    }
    if (sim->ranked.count)
        qsort(sim->ranked.items, sim->ranked.count, sizeof(ranked_emitter), compare_ranks);
    for (size_t r = 0; r < sim->ranked.count; r++) {
        const ranked_emitter entry = sim->ranked.items[r];
        for (size_t i = 0; i < entry.state->batches.count; i++)
            SR_PUSH(sim->slices,
                    (sr_slice){&entry.state->schedule.source, entry.state->batches.items[i], entry.owner->goal,
                               entry.owner->fraction, entry.owner->pace, entry.owner->faded});
    }
}

static void list_gases(sr_sim *sim)
{
    for (size_t p = 0; p < sim->active.count; p++) {
        const instance_state *self = sim->active.items[p];
        const sr_gas_state *gases = self->playback.system->gases;
        for (size_t i = 0; gases && i < self->instance->effect->gas_count; i++) {
            const int stride = gases[i].gas->stride;
            if (gases[i].fluid && gases[i].fluid->filled.cells && self->faded < 1)
                SR_PUSH(sim->gases,
                        (sr_gas_moment){&gases[i], ((float)(self->goal % stride) + self->fraction) / (float)stride,
                                        self->pace, self->faded});
        }
    }
}

static void update_in_range(sr_sim *sim, double seconds)
{
    const double instant = 1e-9; /* more than sums of seconds round by */
    const bool rewound = seconds < sim->now;
    size_t kept = 0;
    for (size_t i = 0; i < sim->in_range.count; i++) {
        instance_state *self = sim->in_range.items[i];
        if (rewound || seconds > self->end)
            reset(self);
        else
            sim->in_range.items[kept++] = self;
    }
    sim->in_range.count = kept;
    sim->now = seconds;
    for (sim->begun = rewound ? 0 : sim->begun;
         sim->begun < sim->count && sim->states[sim->begun].begin <= seconds + instant; sim->begun++)
        if (seconds <= sim->states[sim->begun].end)
            SR_PUSH(sim->in_range, &sim->states[sim->begun]);
}

bool sr_sim_seek(sr_sim *sim, double seconds, sr_error *error)
{
    sim->active.count = sim->slices.count = sim->gases.count = 0;
    update_in_range(sim, seconds);
    for (size_t i = 0; i < sim->in_range.count; i++) {
        instance_state *self = sim->in_range.items[i];
        const double own_seconds = sr_instance_time(self->instance, seconds);
        /* To a millionth of a tick, so that 0.1 s is exactly 6 ticks however it was arrived at. */
        const double ticks = round(own_seconds * self->instance->effect->tick_rate * 1e6) / 1e6;
        if (ticks < 0)
            continue;
        if (!(own_seconds <= SR_MAX_SECONDS))
            return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "%g s is past the limit of %d s", own_seconds,
                           SR_MAX_SECONDS);
        self->goal = (int32_t)ticks;
        self->fraction = (float)(ticks - self->goal);
        self->pace =
            (float)(self->instance->pace * sr_clock_pace(self->instance->clock, seconds + self->instance->ahead));
        self->faded = sr_instance_faded(self->instance, seconds);
        SR_PUSH(sim->active, self);
    }
    sr_pool_for(sim->pool, sim->active.count, advance, sim);
    for (size_t i = 0; i < sim->active.count; i++)
        if (sim->active.items[i]->failure) {
            *error = *sim->active.items[i]->failure;
            return false;
        }
    list_slices(sim);
    list_gases(sim);
    return true;
}

const sr_slice *sr_sim_slices(const sr_sim *sim, size_t *count)
{
    *count = sim->slices.count;
    return sim->slices.items;
}

const sr_gas_moment *sr_sim_gases(const sr_sim *sim, size_t *count)
{
    *count = sim->gases.count;
    return sim->gases.items;
}
