#include "sim/stream.h"

#include "sim/step.h"

#include <stdlib.h>

enum { MOST_BATCHES_A_JOB = 8, STEPS_A_JOB = 16 };

/* Some ticks for some batches; the last `newborn` of them have yet to be made from the stream's births. */
typedef struct {
    sr_stream *stream;
    int32_t from, to;
    sr_purpose purpose;
    sr_broods *broods;
    size_t first, first_newborn, first_brood, batches_a_job;
} leg;

void sr_stream_start(sr_stream *stream, sr_source source, size_t most, sr_memory_budget *budget)
{
    const double alive = sr_emitter_most_alive(source.emitter);
    *stream = (sr_stream){.most = most, .thinning = 1, .budget = budget};
    /* An unbounded rate says nothing of how many there will be. */
    if (most && isfinite(alive) && source.emitter->rate.high[0] < 1e8f)
        stream->thinning += (uint32_t)(fmin(alive, SR_MAX_PARTICLES) / (double)most);
    sr_schedule_start(&stream->schedule, &source);
}

void sr_stream_release(sr_stream *stream)
{
    for (size_t i = 0; i < stream->batches.count; i++)
        free(stream->batches.items[i]);
    if (stream->claimed)
        sr_budget_release(stream->budget, stream->claimed);
    free(stream->batches.items);
    free(stream->births.items);
    free(stream->spawned.items);
    sr_schedule_release(&stream->schedule);
}

int32_t sr_stream_first_needed(const sr_stream *stream, int32_t goal)
{
    const sr_source *source = &stream->schedule.source;
    return sr_emitter_first_needed(source->emitter, goal, source->tick_rate);
}

/* A batch runs through all its ticks while it is in cache. */
static void run_job(void *context, size_t job, int worker)
{
    (void)worker;
    const leg *way = context;
    sr_stream *stream = way->stream;
    const sr_source *source = &stream->schedule.source;
    const size_t first = way->first + job * way->batches_a_job;
    sr_brood brood = {way->purpose, stream->budget};
    for (size_t i = first; i < first + way->batches_a_job && i < stream->batches.count; i++) {
        int32_t tick = way->from;
        if (i >= way->first_newborn) {
            const size_t born = (i - way->first_newborn) * SR_BLOCK, left = stream->births.count - born;
            stream->batches.items[i] =
                sr_give_birth(source, stream->births.items + born, left < SR_BLOCK ? (int)left : SR_BLOCK);
            tick = stream->births.items[born].tick;
        } else {
            sr_batch_fetch(stream->batches.items[i], SR_IN_POSITION);
        }
        sr_batch *batch = stream->batches.items[i];
        while (tick < way->to && !brood.overflow && sr_step(source, batch, tick, &brood))
            tick++;
        sr_batch_sweep(batch, way->to - 1, source->tick_rate);
    }
    if (source->emitter->events.count)
        way->broods->items[way->first_brood + job] = brood;
}

/* Gives birth to the stream's births, and steps them and the batches from way.first on. */
static void run(leg way, sr_pool *pool)
{
    sr_stream *stream = way.stream;
    way.first_newborn = stream->batches.count;
    for (size_t born = 0; born < stream->births.count; born += SR_BLOCK)
        SR_PUSH(stream->batches, NULL);
    /* A job has to be worth waking a thread for. */
    way.batches_a_job = (size_t)sr_min_int(STEPS_A_JOB / sr_max_int(way.to - way.from, 1) + 1, MOST_BATCHES_A_JOB);
    const size_t jobs = (stream->batches.count - way.first + way.batches_a_job - 1) / way.batches_a_job;
    way.first_brood = way.broods->count;
    if (stream->schedule.source.emitter->events.count) {
        way.broods->count += jobs;
        SR_RESERVE(*way.broods, way.broods->count);
    }
    sr_pool_for(pool, jobs, run_job, &way);
    stream->births.count = 0;
}

static void close_ranks(sr_stream *stream)
{
    size_t kept = 0;
    stream->held = 0;
    for (size_t i = 0; i < stream->batches.count; i++) {
        sr_batch *batch = stream->batches.items[i];
        stream->held += (size_t)batch->count;
        if (batch->count == 0 || (kept && sr_batch_merge(stream->batches.items[kept - 1], batch)))
            free(batch);
        else
            stream->batches.items[kept++] = batch;
    }
    stream->batches.count = kept;
}

/* Brings its claim on the crowd up to date. */
static bool settle(sr_stream *stream, size_t particles)
{
    const size_t bytes = particles * sr_budget_weight(stream->schedule.source.emitter);
    if (bytes < stream->claimed)
        sr_budget_release(stream->budget, stream->claimed - bytes);
    else if (bytes > stream->claimed && !sr_budget_claim(stream->budget, bytes - stream->claimed))
        return false;
    stream->claimed = bytes;
    return true;
}

static bool gather_births(sr_stream *stream, int32_t from, int32_t to, sr_error *error)
{
    const sr_emitter *emitter = stream->schedule.source.emitter;
    const size_t room = sr_budget_room(stream->budget, emitter);
    if (from < to && !sr_schedule_births(&stream->schedule, from, to, stream->thinning, room, &stream->births))
        return sr_budget_refuse(emitter, error);
    /* Those that min_alive will add are born later in the tick. */
    const size_t count = stream->held + stream->births.count + stream->spawned.count,
                 least = (size_t)emitter->min_alive / stream->thinning;
    return settle(stream, count > least ? count : least) || sr_budget_refuse(emitter, error);
}

/* Takes in the spawned births from `*taken` on, up to the first that is not before `to`. */
static void take_spawned(sr_stream *stream, size_t *taken, int32_t to)
{
    const size_t thinning = stream->most ? stream->spawned.count / stream->most + 1 : 1;
    for (; *taken < stream->spawned.count && stream->spawned.items[*taken].tick < to; ++*taken)
        if (thinning == 1 || sr_mix(stream->spawned.items[*taken].id) % thinning == 0)
            SR_PUSH(stream->births, stream->spawned.items[*taken]);
}

typedef SR_ARRAY(float) moments;

static int compare_moments(const void *a, const void *b)
{
    return SR_COMPARE(*(const float *)a, *(const float *)b);
}

/* Counts those alive at the start of a tick, and notes when within it any of them die. */
static size_t take_census(const sr_stream *stream, int32_t tick, moments *deaths)
{
    const float tick_rate = stream->schedule.source.tick_rate;
    size_t alive = 0;
    for (size_t b = 0; b < stream->batches.count; b++) {
        const sr_batch *batch = stream->batches.items[b];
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
        qsort(deaths->items, deaths->count, sizeof(float), compare_moments);
    return alive;
}

/* Applies min_alive and max_alive to the births of one tick. */
static void ration(sr_stream *stream, int32_t tick)
{
    const sr_emitter *emitter = stream->schedule.source.emitter;
    const size_t least = ((size_t)emitter->min_alive + stream->thinning - 1) / stream->thinning;
    const size_t most =
        emitter->max_alive ? ((size_t)emitter->max_alive + stream->thinning - 1) / stream->thinning : SIZE_MAX;
    moments deaths = {0};
    size_t alive = take_census(stream, tick, &deaths);
    if (alive < least)
        sr_schedule_refill(&stream->schedule, tick, least - alive, &stream->births);
    sr_births_sort(&stream->births);

    size_t admitted = 0, dead = 0;
    for (size_t i = 0; i < stream->births.count; i++) {
        const sr_birth birth = stream->births.items[i];
        /* A steady stream replaces each particle at the instant it dies; rounding must not decide that. */
        for (; dead < deaths.count && deaths.items[dead] <= birth.fraction + 1e-4f; dead++)
            alive--;
        if (alive < most) {
            stream->births.items[admitted++] = birth;
            alive++;
        }
    }
    stream->births.count = admitted;
    free(deaths.items);
}

bool sr_stream_advance(sr_stream *stream, int32_t from, int32_t to, sr_purpose purpose, sr_broods *broods,
                       sr_pool *pool, sr_error *error)
{
    const sr_emitter *emitter = stream->schedule.source.emitter;
    size_t taken = 0;
    if (!emitter->max_alive && !emitter->min_alive) {
        if (!gather_births(stream, sr_max_int(from, sr_stream_first_needed(stream, purpose.goal)), to, error))
            return false;
        take_spawned(stream, &taken, to);
        sr_births_sort(&stream->births);
        run((leg){stream, from, to, purpose, broods}, pool);
        close_ranks(stream);
    } else {
        /* Who may be born depends on who has died, so the living go first, a tick at a time. */
        sr_births_sort(&stream->spawned);
        for (int32_t tick = from; tick < to; tick++) {
            run((leg){stream, tick, tick + 1, purpose, broods}, pool);
            if (!gather_births(stream, tick, tick + 1, error))
                return false;
            take_spawned(stream, &taken, tick + 1);
            ration(stream, tick);
            run((leg){stream, tick, tick + 1, purpose, broods, stream->batches.count}, pool);
            close_ranks(stream);
        }
    }
    stream->spawned.count = 0;
    return settle(stream, stream->held) || sr_budget_refuse(emitter, error);
}
