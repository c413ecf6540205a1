#include "sim/playback.h"

#include "base/hash64.h"
#include "sim/event/event.h"

#include <stdlib.h>
#include <unistd.h>

/* A long seek goes this far at a time, so that it never holds many more particles than are alive. */
enum { TICKS_AT_ONCE = 16 };

enum { CHECKPOINT_TICKS = 2 * TICKS_AT_ONCE, MOST_SOUNDS = 10 * 1000 * 1000 };

/* Work is counted in particle-ticks, of about 5 ns. A checkpoint is saved once it would spare so much of that, and so
 * much for each of its bytes, which holds the saving to a few percent of the time. */
#define LEAST_WORK 1e7
#define WORK_A_BYTE 3

typedef struct {
    sr_playback *playback;
    sr_purpose purpose;
    sr_pool *pool;
    sr_error *error;
    bool touched; /* by loading */
} seeking;

void sr_playback_reset(sr_playback *playback)
{
    sr_system_free(&playback->system);
    free(playback->sounds.items);
    *playback = (sr_playback){playback->instance, playback->options, playback->budget};
}

static bool run(const seeking *work, int32_t from, int32_t to, sr_purpose purpose)
{
    sr_playback *self = work->playback;
    sr_sound_events *sounds = &self->sounds;
    return sr_system_advance(self->system, from, to, purpose,
                             purpose.for_sound && to > work->purpose.goal ? sounds : NULL, work->pool, work->error) &&
           (sounds->count <= MOST_SOUNDS ||
            sr_fail(work->error, SR_BAD_INPUT, sounds->items[MOST_SOUNDS].event->when.where,
                    "the scene passes the limit of %d sounds at once", MOST_SOUNDS));
}

/* With no particles held, the ticks before any birth that still matters can be passed over. */
static int32_t skip_ahead(const seeking *work, int32_t tick)
{
    const sr_system *system = work->playback->system;
    int32_t first_needed = work->purpose.goal;
    for (size_t i = 0; i < system->effect->emitter_count; i++) {
        const sr_emitter *emitter = system->effect->emitters[i];
        if (!sr_purpose_runs(work->purpose, emitter))
            continue;
        if (system->emitters[i].held)
            return tick;
        first_needed =
            sr_min_int(first_needed, sr_emitter_state_first_needed(&system->emitters[i], work->purpose.goal));
    }
    return sr_max_int(tick, first_needed);
}

static bool run_unstepped(const seeking *work, int32_t past)
{
    for (int32_t tick = work->playback->next_tick; tick < past; tick += TICKS_AT_ONCE) {
        tick = skip_ahead(work, tick);
        if (!run(work, tick, sr_min_int(tick + TICKS_AT_ONCE, past), work->purpose))
            return false;
    }
    return true;
}

/* A clock sums its pace, so a change anywhere shows in the readings after it. */
static uint64_t fold_clip_clock(uint64_t key, const sr_clip_clock *clip)
{
    enum { EVEN_READINGS = 256, DOUBLINGS = 8 };
    for (int i = 0; i < EVEN_READINGS + DOUBLINGS; i++) {
        const double reading = sr_clip_time(clip, i < EVEN_READINGS ? i / 4.0 : ldexp(64, i - EVEN_READINGS));
        key = sr_fold_bytes(key, &reading, sizeof reading);
    }
    return key;
}

static sr_checkpoints checkpoints_of(const sr_playback *self)
{
    const sr_effect_instance *instance = self->instance;
    uint64_t key = sr_fold(instance->effect->state_key, instance->seed);
    key = sr_fold_bytes(key, &instance->last_birth, sizeof instance->last_birth);
    key = sr_fold_bytes(key, &instance->rotation, sizeof instance->rotation);
    key = sr_fold_pair(key, instance->period, instance->flipped);
    key = sr_fold_pair(key, self->options->for_sound, self->system->gases != NULL);
    return (sr_checkpoints){self->options->cache,
                            instance->effect->follows_clip ? fold_clip_clock(key, instance->clip) : key};
}

static void transfer(void *context, sr_archive *archive)
{
    seeking *work = context;
    sr_playback *self = work->playback;
    work->touched = true;
    if (archive->loading)
        sr_system_restart_stepped(self->system);
    sr_system_transfer_stepped(self->system, archive, work->pool);
}

/* Returns the tick that it is then at. */
static int32_t load_latest(const seeking *work, sr_checkpoints series, int32_t tick, int32_t limit)
{
    for (int32_t found = 0; (found = sr_checkpoint_latest(series, limit)) > tick; limit = found - 1) {
        seeking loading = *work;
        if (sr_checkpoint_load(series, found, transfer, &loading)) {
            work->playback->unsaved_work = 0;
            return found;
        }
        tick = loading.touched ? 0 : tick;
        if (loading.touched)
            sr_system_restart_stepped(work->playback->system);
    }
    return tick;
}

/* A checkpoint must serve every goal from its own tick on, so nothing is left out that matters after the next. */
static bool run_stepped(const seeking *work, int32_t past)
{
    sr_playback *self = work->playback;
    const sr_checkpoints series = checkpoints_of(self);
    const int32_t limit = sr_system_last_start(self->system, work->purpose.goal) / CHECKPOINT_TICKS * CHECKPOINT_TICKS;
    int32_t tick = self->next_tick;
    const bool far = series.folder && limit - tick >= CHECKPOINT_TICKS;
    const int turn = far && limit - tick > CHECKPOINT_TICKS ? sr_checkpoints_take_turn(series, limit) : -1;
    if (far)
        tick = load_latest(work, series, tick, limit);
    bool ok = true;
    while (ok && tick < past) {
        const int32_t until = sr_min_int((tick / TICKS_AT_ONCE + 1) * TICKS_AT_ONCE, past);
        sr_purpose purpose = work->purpose;
        purpose.stepped = true;
        if (series.folder)
            purpose.goal = sr_min_int(purpose.goal, (tick / CHECKPOINT_TICKS + 1) * CHECKPOINT_TICKS);
        ok = run(work, tick, until, purpose);
        const sr_system_load load = sr_system_stepped_load(self->system);
        self->unsaved_work += load.work * (until - tick);
        tick = until;
        if (ok && series.folder && tick % CHECKPOINT_TICKS == 0 &&
            self->unsaved_work >= fmax(LEAST_WORK, far && tick == limit ? 0 : load.bytes * WORK_A_BYTE)) {
            sr_checkpoint_save(series, tick, transfer, &(seeking){self, .pool = work->pool});
            self->unsaved_work = 0;
        }
    }
    if (turn >= 0)
        close(turn);
    return ok;
}

static bool run_until(sr_playback *self, int32_t goal, int32_t past, sr_pool *pool, sr_error *error)
{
    const sr_sim_options *options = self->options;
    const seeking work = {self, {goal, options->for_sound, options->most > 0}, pool, error};
    if (!self->system)
        self->system = sr_system_new(self->instance, options, self->budget);
    const bool ok = run_unstepped(&work, past) && (!self->instance->effect->has_stepped || run_stepped(&work, past));
    self->next_tick = sr_max_int(self->next_tick, past);
    if (!ok)
        sr_playback_reset(self);
    return ok;
}

bool sr_playback_seek(sr_playback *playback, int32_t goal, sr_pool *pool, sr_error *error)
{
    if (goal + 1 < playback->next_tick)
        sr_playback_reset(playback);
    return run_until(playback, goal, goal + 1, pool, error);
}

static int compare_sounds(const void *first, const void *second)
{
    const sr_sound_event *a = first, *b = second;
    return a->seconds != b->seconds ? SR_COMPARE(a->seconds, b->seconds) : SR_COMPARE(a->key, b->key);
}

bool sr_playback_sounds(sr_playback *playback, double from, double to, sr_sound_events *sounds, sr_pool *pool,
                        sr_error *error)
{
    const int tick_rate = playback->instance->effect->tick_rate;
    if (playback->system && from < playback->heard_until)
        sr_playback_reset(playback);
    if (!run_until(playback, (int32_t)(fmax(from, 0) * tick_rate),
                   (int32_t)ceil(fmin(to * tick_rate, INT32_MAX - CHECKPOINT_TICKS)), pool, error))
        return false;
    playback->heard_until = to;
    sr_sound_events *made = &playback->sounds;
    const size_t before = sounds->count;
    size_t kept = 0;
    for (size_t i = 0; i < made->count; i++)
        if (made->items[i].seconds >= to)
            made->items[kept++] = made->items[i];
        else if (made->items[i].seconds >= from)
            SR_PUSH(*sounds, made->items[i]);
    made->count = kept;
    if (sounds->count > before)
        qsort(sounds->items + before, sounds->count - before, sizeof(sr_sound_event), compare_sounds);
    return true;
}
