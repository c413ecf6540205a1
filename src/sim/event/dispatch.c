#include "sim/event/dispatch.h"

#include <string.h>

enum { CHANCE_SALT = 0xc4a2ce, COUNT_SALT = 0xc0427, SPARSE_CHILDREN = 64 };

/* One time that an event is set off, for those particles that it is set off for. */
typedef struct {
    const sr_event *event;
    _Alignas(64) sr_lanes share, fraction; /* of the step, or SR_NEVER; of the tick */
    uint32_t key[SR_BLOCK];
    sr_sample *sample;
} firing;

/* How each particle's life ends within the step, if it does. */
typedef struct {
    sr_lanes share;
    const sr_event *cause[SR_BLOCK]; /* NULL for its age or a collider */
} life_end;

static bool is_wanted(const sr_batch_step *step, const sr_emitter *emitter, sr_purpose purpose)
{
    return emitter && (!purpose.for_sound || emitter->audible) &&
           step->tick >= sr_emitter_first_needed(emitter, purpose.goal, step->source->tick_rate);
}

static bool wants_sound(const sr_batch_step *step, const sr_event *event, sr_purpose purpose)
{
    return event->sound.timbre != SR_SILENCE && purpose.for_sound && step->tick >= purpose.goal;
}

static bool matters(const sr_batch_step *step, const sr_event *event, sr_purpose purpose)
{
    return is_wanted(step, event->child, purpose) || is_wanted(step, event->successor, purpose) ||
           wants_sound(step, event, purpose);
}

SR_KERNEL(fire_round,
          (const sr_batch_step *step, const sr_trigger_times *restrict times, int round, const float *restrict last,
           float *restrict share, int *count),
          (step, times, round, last, share, count))
{
    int found = 0;
    for (int i = 0, lanes = sr_lanes_for(step->batch->count); i < lanes; i++) {
        const float moment = times->first[i] + (float)round * times->spacing[i];
        const int fires = (step->seconds[i] > 0) & (moment <= sr_min(last[i], 1) + 1e-5f);
        share[i] = fires ? sr_min(moment, sr_min(last[i], 1)) : SR_NEVER;
        found += fires;
    }
    *count = found;
}

/* Looks at the particles at their moments, and drops those that `chance` or `min_speed` rule out. */
static void filter(const sr_batch_step *step, int round, firing *now)
{
    const sr_event *event = now->event;
    sr_sample *sample = now->sample;
    sr_batch_step_sample(step, now->share, now->fraction, sample);
    const int lanes = sr_lanes_for(step->batch->count);
    for (int i = 0; i < lanes; i++)
        sample->shown[i] = now->share[i] <= 1 ? 1 : 0;
    sample->block.live = sample->shown;
    const sr_lane_uint *key = (const sr_lane_uint *)sample->block.input[SR_IN_KEY];
    const sr_lane_int *birth_tick = sr_batch_birth_ticks(step->batch);
    const bool once = event->trigger == SR_ON_BIRTH || event->trigger == SR_ON_DEATH || event->trigger == SR_ON_AGE;
    const uint32_t salt = sr_hash(event->salt ^ step->source->key, (uint32_t)round);
    for (int i = 0; i < lanes; i++)
        now->key[i] = sr_hash(key[i], salt + (once ? 0 : (uint32_t)step->tick - (uint32_t)birth_tick[i]));
    if (sr_value_is(&event->chance, 1) && sr_value_is(&event->min_speed, 0))
        return;
    sr_lanes chance, least;
    sr_eval(&event->chance, &sample->block, &chance);
    sr_eval(&event->min_speed, &sample->block, &least);
    for (int i = 0; i < lanes; i++) {
        if (now->share[i] > 1)
            continue;
        const float speed =
            event->trigger == SR_ON_COLLISION ? step->impacts->speed[i] : sr_length(SR_LANE(sample->own_velocity, i));
        if (!(sr_random(now->key[i], CHANCE_SALT) < chance[i]) || speed < least[i])
            now->share[i] = SR_NEVER;
    }
}

static const sr_parent *describe_parent(const sr_batch_step *step, const firing *now, int i, const sr_emitter *child,
                                        bool with_look, sr_spawn_queue *queue)
{
    const sr_sample *sample = now->sample;
    const sr_impacts *impacts = step->impacts;
    if (!queue->parents)
        queue->parents = sr_arena_new();
    const int slots = child == now->event->successor ? step->source->emitter->rules.slots : 0;
    sr_parent *parent = sr_arena_alloc(queue->parents, 1, sizeof *parent + (size_t)slots * sizeof(float));
    *parent = (sr_parent){.child = child,
                          .position = SR_LANE(sample->position, i),
                          .velocity = SR_LANE(sample->velocity, i),
                          .age = sample->age[i],
                          .life = sample->block.input[SR_IN_LIFE][i],
                          .key = ((const sr_lane_uint *)sample->block.input[SR_IN_KEY])[i]};
    if (impacts && impacts->share[i] <= 1 &&
        (now->event->trigger == SR_ON_COLLISION || now->event->trigger == SR_ON_DEATH))
        parent->normal = SR_LANE(impacts->normal, i);
    if (with_look) {
        parent->size = sample->size[0][i];
        for (int channel = 0; channel < 4; channel++)
            parent->color[channel] = sr_clamp(channel < 3 ? sample->color[channel][i] : sample->alpha[i], 0, 1);
    }
    for (int slot = 0; slot < slots; slot++)
        parent->variables[slot] = sample->block.input[SR_IN_VARIABLE + slot][i];
    return parent;
}

static bool make_room(sr_spawn_queue *queue, const sr_emitter *child, size_t count)
{
    const size_t bytes = count * sr_budget_cost(child) + sizeof(sr_parent);
    if (queue->overflow)
        return false;
    if (!sr_budget_claim(queue->budget, bytes)) {
        queue->overflow = child;
        return false;
    }
    queue->claimed += bytes;
    SR_RESERVE(queue->births, queue->births.count + count);
    return true;
}

static void spawn(const sr_batch_step *step, const firing *now, bool with_look, sr_spawn_queue *queue)
{
    sr_lanes counts;
    sr_eval(&now->event->count, &now->sample->block, &counts);
    for (int i = 0; i < step->batch->count; i++) {
        if (now->share[i] > 1)
            continue;
        const float whole = sr_floor(counts[i]);
        const uint32_t count = (uint32_t)whole + (sr_random(now->key[i], COUNT_SALT) < counts[i] - whole);
        const uint32_t stride = queue->purpose.sparse ? count / SPARSE_CHILDREN + 1 : 1;
        if (!count || !make_room(queue, now->event->child, (count - 1) / stride + 1))
            continue;
        const sr_parent *parent = describe_parent(step, now, i, now->event->child, with_look, queue);
        for (uint32_t index = 0; index < count; index += stride)
            queue->births.items[queue->births.count++] =
                (sr_birth){step->tick, now->fraction[i], sr_hash(now->key[i], index), index, count, .parent = parent};
    }
}

static void become(const sr_batch_step *step, const firing *now, const life_end *end, bool with_look,
                   sr_spawn_queue *queue)
{
    const sr_event *event = now->event;
    const sr_lane_uint *ids = (const sr_lane_uint *)sr_batch_read(step->batch, SR_SERIAL);
    const float *index = now->sample->block.input[SR_IN_INDEX], *count = now->sample->block.input[SR_IN_COUNT];
    for (int i = 0; i < step->batch->count; i++)
        if (now->share[i] <= 1 && end->cause[i] == event && make_room(queue, event->successor, 1)) {
            const sr_parent *parent = describe_parent(step, now, i, event->successor, with_look, queue);
            queue->births.items[queue->births.count++] =
                (sr_birth){step->tick,         now->fraction[i],      ids[i], (uint32_t)index[i],
                           (uint32_t)count[i], step->source->emitter, parent};
        }
}

static void record_sounds(const sr_batch_step *step, const firing *now, sr_spawn_queue *queue)
{
    const sr_event_sound *sound = &now->event->sound;
    sr_lanes gain, size, pitch, duration;
    sr_eval(&sound->gain, &now->sample->block, &gain);
    sr_eval(&sound->size, &now->sample->block, &size);
    sr_eval(&sound->pitch, &now->sample->block, &pitch);
    sr_eval(&sound->duration, &now->sample->block, &duration);
    for (int i = 0; i < step->batch->count; i++)
        if (now->share[i] <= 1 && gain[i] > 0)
            SR_PUSH(queue->sounds, (sr_sound_event){now->event,
                                                    step->source->instance,
                                                    ((double)step->tick + now->fraction[i]) / step->source->tick_rate,
                                                    SR_LANE(now->sample->position, i),
                                                    now->key[i],
                                                    {gain[i], size[i], pitch[i], duration[i]}});
}

static void run_actions(const sr_batch_step *step, firing *now, const life_end *end, sr_spawn_queue *queue)
{
    const sr_event *event = now->event;
    const bool with_look =
        (event->child && event->child->inherits_look) || (event->successor && event->successor->inherits_look);
    sr_sample_locate(step->source, now->sample);
    if (with_look)
        sr_sample_appearance(step->source->emitter, now->sample);
    if (is_wanted(step, event->child, queue->purpose))
        spawn(step, now, with_look, queue);
    if (is_wanted(step, event->successor, queue->purpose))
        become(step, now, end, with_look, queue);
    if (wants_sound(step, event, queue->purpose))
        record_sounds(step, now, queue);
}

/* Of the events that end a life, the earliest does, and among equals the first in the list. */
static void find_life_end(const sr_batch_step *step, const sr_trigger_times *times, firing *now, life_end *end)
{
    for (int round = 0, count = 0;; round++) {
        fire_round(step, times, round, end->share, now->share, &count);
        if (!count)
            return;
        filter(step, round, now);
        for (int i = 0; i < step->batch->count; i++)
            if (now->share[i] < end->share[i] || (now->share[i] <= 1 && !end->cause[i])) {
                end->share[i] = now->share[i];
                end->cause[i] = now->event;
            }
    }
}

/* A particle that has become another has not died. */
static void list_deaths(const sr_batch_step *step, const life_end *end, sr_trigger_times *times)
{
    for (int i = 0, lanes = sr_lanes_for(step->batch->count); i < lanes; i++) {
        const sr_event *cause = end->cause[i];
        const bool moved_on = cause && cause->successor && cause->trigger != SR_ON_DEATH;
        times->first[i] = moved_on ? SR_NEVER : end->share[i];
        times->spacing[i] = SR_NEVER;
    }
}

static void end_lives(const sr_batch_step *step, const life_end *end)
{
    sr_lanes later;
    sr_batch_ages(step->batch, step->tick + 1, 0, step->source->tick_rate, later);
    float *last_age = *sr_batch_column(step->batch, SR_END);
    for (int i = 0; i < step->batch->count; i++)
        if (end->cause[i])
            last_age[i] = sr_min(last_age[i], sr_min(step->age[i] + end->share[i] * step->seconds[i], later[i]));
}

/* Of several death events with `become`, the first that happens takes the particle. */
static void claim_deaths(const sr_batch_step *step, const firing *now, life_end *end)
{
    for (int i = 0; i < step->batch->count; i++)
        if (now->share[i] <= 1 && !(end->cause[i] && end->cause[i]->successor))
            end->cause[i] = now->event;
}

void sr_events_dispatch(const sr_batch_step *step, sr_spawn_queue *queue)
{
    const sr_event *events = step->source->emitter->events.items;
    const size_t event_count = step->source->emitter->events.count;
    const size_t lanes = (size_t)sr_lanes_for(step->batch->count);
    sr_trigger_times times[SR_MAX_EVENTS];
    sr_sample sample;
    firing now = {.sample = &sample};
    life_end end;
    sr_trigger_find_times(step, &(sr_event){.trigger = SR_ON_DEATH}, times);
    memcpy(end.share, times->first, lanes * sizeof(float));
    memset(end.cause, 0, lanes * sizeof(sr_event *));

    bool ends = false;
    for (size_t e = 0; e < event_count; e++) {
        now.event = &events[e];
        if (events[e].inert)
            continue;
        if (events[e].trigger != SR_ON_DEATH)
            sr_trigger_find_times(step, &events[e], &times[e]);
        if (events[e].ends)
            find_life_end(step, &times[e], &now, &end);
        ends |= events[e].ends;
    }
    for (size_t e = 0; e < event_count; e++) {
        now.event = &events[e];
        const bool claims = events[e].trigger == SR_ON_DEATH && events[e].successor;
        if (events[e].inert || (!claims && !matters(step, &events[e], queue->purpose)))
            continue;
        if (events[e].trigger == SR_ON_DEATH)
            list_deaths(step, &end, &times[e]);
        for (int round = 0, count = 0; !queue->overflow; round++) {
            fire_round(step, &times[e], round, end.share, now.share, &count);
            if (!count)
                break;
            filter(step, round, &now);
            if (claims)
                claim_deaths(step, &now, &end);
            run_actions(step, &now, &end, queue);
        }
    }
    if (ends)
        end_lives(step, &end);
}
