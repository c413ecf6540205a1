#include "sim/sim.h"

#include "sim/troupe.h"

#include <stdlib.h>

/* An instance holds streams only while something of it can be in the air. */
typedef struct {
    const sr_effect_instance *instance;
    double begin, end;
    sr_system *system;
    int32_t next_tick, goal;
    float fraction, pace;
    sr_error *failure;
} player;

typedef struct {
    const player *owner;
    const sr_stream *stream;
} ranked_stream;

struct sr_sim {
    player *players; /* by when they begin */
    size_t count, most;
    sr_pool *pool;
    sr_memory_budget budget;
    double now;
    size_t begun; /* by now; only those in `current` can still be seen, so a frame never looks at the rest */
    SR_ARRAY(player *) current, playing;
    SR_ARRAY(ranked_stream) ranked;
    SR_ARRAY(sr_slice) slices;
};

static int compare_beginnings(const void *first, const void *second)
{
    const player *a = first, *b = second;
    return a->begin != b->begin ? SR_COMPARE(a->begin, b->begin) : SR_COMPARE(a->instance, b->instance);
}

sr_sim *sr_sim_new(const sr_effect_instance *instances, size_t count, size_t most, sr_pool *pool)
{
    sr_sim *sim = sr_alloc(1, sizeof *sim);
    *sim = (sr_sim){sr_alloc(count, sizeof(player)), count, most, pool};
    for (size_t i = 0; i < count; i++)
        sim->players[i] = (player){&instances[i], sr_instance_begin(&instances[i]), sr_instance_end(&instances[i])};
    qsort(sim->players, count, sizeof(player), compare_beginnings);
    return sim;
}

static void stop_playing(player *self)
{
    sr_system_free(&self->system);
    free(self->failure);
    self->failure = NULL;
    self->next_tick = 0;
}

void sr_sim_free(sr_sim **sim)
{
    if (!*sim)
        return;
    for (size_t i = 0; i < (*sim)->count; i++)
        stop_playing(&(*sim)->players[i]);
    free((*sim)->players);
    free((*sim)->current.items);
    free((*sim)->playing.items);
    free((*sim)->ranked.items);
    free((*sim)->slices.items);
    free(*sim);
    *sim = NULL;
}

/* With nothing in the air, the ticks before any birth that still matters can be passed over. */
static void skip_ahead(player *self)
{
    int32_t first_needed = self->goal;
    for (size_t i = 0; i < self->instance->effect->emitter_count; i++) {
        if (self->system->emitters[i].held)
            return;
        first_needed = sr_min_int(first_needed, sr_stream_first_needed(&self->system->emitters[i], self->goal));
    }
    self->next_tick = sr_max_int(self->next_tick, first_needed);
}

static void play(void *context, size_t item, int worker)
{
    (void)worker;
    sr_sim *sim = context;
    player *self = sim->playing.items[item];
    if (self->failure || self->goal + 1 < self->next_tick)
        stop_playing(self);
    if (!self->system)
        self->system = sr_system_new(self->instance, sim->most, &sim->budget);
    sr_error error = {0};
    while (self->next_tick <= self->goal) {
        skip_ahead(self);
        const int32_t until = sr_min_int(self->next_tick + SR_TICKS_AT_ONCE, self->goal + 1);
        if (!sr_system_advance(self->system, self->next_tick, until, (sr_purpose){self->goal, .sparse = sim->most > 0},
                               NULL, sim->pool, &error)) {
            self->failure = sr_alloc(1, sizeof error);
            *self->failure = error;
            return;
        }
        self->next_tick = until;
    }
}

static int compare_ranks(const void *first, const void *second)
{
    const ranked_stream *a = first, *b = second;
    const size_t a_rank = a->stream->schedule.source.emitter->rank, b_rank = b->stream->schedule.source.emitter->rank;
    if (a_rank != b_rank)
        return a_rank < b_rank ? -1 : 1;
    const sr_effect_instance *ours = a->owner->instance, *theirs = b->owner->instance;
    return ours->ahead != theirs->ahead ? SR_COMPARE(theirs->ahead, ours->ahead) : SR_COMPARE(ours, theirs);
}

static void list_slices(sr_sim *sim)
{
    sim->ranked.count = 0;
    for (size_t p = 0; p < sim->playing.count; p++) {
        const player *self = sim->playing.items[p];
        for (size_t i = 0; i < self->instance->effect->emitter_count; i++)
            if (self->system->emitters[i].held)
                SR_PUSH(sim->ranked, (ranked_stream){self, &self->system->emitters[i]});
    }
    if (sim->ranked.count)
        qsort(sim->ranked.items, sim->ranked.count, sizeof(ranked_stream), compare_ranks);
    for (size_t r = 0; r < sim->ranked.count; r++) {
        const ranked_stream entry = sim->ranked.items[r];
        for (size_t i = 0; i < entry.stream->batches.count; i++)
            SR_PUSH(sim->slices, (sr_slice){&entry.stream->schedule.source, entry.stream->batches.items[i],
                                            entry.owner->goal, entry.owner->fraction, entry.owner->pace});
    }
}

static void update_current(sr_sim *sim, double seconds)
{
    const double instant = 1e-9; /* more than sums of seconds round by */
    const bool rewound = seconds < sim->now;
    size_t kept = 0;
    for (size_t i = 0; i < sim->current.count; i++) {
        player *self = sim->current.items[i];
        if (rewound || seconds > self->end)
            stop_playing(self);
        else
            sim->current.items[kept++] = self;
    }
    sim->current.count = kept;
    sim->now = seconds;
    for (sim->begun = rewound ? 0 : sim->begun;
         sim->begun < sim->count && sim->players[sim->begun].begin <= seconds + instant; sim->begun++)
        if (seconds <= sim->players[sim->begun].end)
            SR_PUSH(sim->current, &sim->players[sim->begun]);
}

bool sr_sim_seek(sr_sim *sim, double seconds, sr_error *error)
{
    sim->playing.count = sim->slices.count = 0;
    update_current(sim, seconds);
    for (size_t i = 0; i < sim->current.count; i++) {
        player *self = sim->current.items[i];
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
        SR_PUSH(sim->playing, self);
    }
    sr_pool_for(sim->pool, sim->playing.count, play, sim);
    for (size_t i = 0; i < sim->playing.count; i++)
        if (sim->playing.items[i]->failure) {
            *error = *sim->playing.items[i]->failure;
            return false;
        }
    list_slices(sim);
    return true;
}

const sr_slice *sr_sim_slices(const sr_sim *sim, size_t *count)
{
    *count = sim->slices.count;
    return sim->slices.items;
}
