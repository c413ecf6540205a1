#include "sim/event/happen.h"

#include <string.h>

enum { CHANCE_SALT = 0xc4a2ce, COUNT_SALT = 0xc0427, SPARSE_CHILDREN = 64 };

/* One time that an event is set off, for those particles that it is set off for. */
typedef struct {
    const sr_event *event;
    _Alignas(64) sr_lanes share, fraction; /* of the step, or SR_NEVER; of the tick */
    uint32_t key[SR_BLOCK];
    sr_sample *sample;
} occasion;

/* How each particle's life ends within the step, if it does. */
typedef struct {
    sr_lanes share;
    const sr_event *cause[SR_BLOCK]; /* NULL for its age or a collider */
} ending;

static bool is_wanted(const sr_stride *stride, const sr_emitter *emitter, sr_purpose purpose)
{
    return emitter && (!purpose.listening || emitter->audible) &&
           stride->tick >= sr_emitter_first_needed(emitter, purpose.goal, stride->source->tick_rate);
}

static bool is_heard(const sr_stride *stride, const sr_event *event, sr_purpose purpose)
{
    return event->sound.timbre != SR_SILENCE && purpose.listening && stride->tick >= purpose.goal;
}

static bool matters(const sr_stride *stride, const sr_event *event, sr_purpose purpose)
{
    return is_wanted(stride, event->child, purpose) || is_wanted(stride, event->successor, purpose) ||
           is_heard(stride, event, purpose);
}

SR_KERNEL(take_round,
          (const sr_stride *stride, const sr_firings *restrict firings, int round, const float *restrict last,
           float *restrict share, int *count),
          (stride, firings, round, last, share, count))
{
    int found = 0;
    for (int i = 0, lanes = sr_lanes_for(stride->batch->count); i < lanes; i++) {
        const float moment = firings->first[i] + (float)round * firings->spacing[i];
        const int fires = (stride->seconds[i] > 0) & (moment <= sr_min(last[i], 1) + 1e-5f);
        share[i] = fires ? sr_min(moment, sr_min(last[i], 1)) : SR_NEVER;
        found += fires;
    }
    *count = found;
}

/* Looks at the particles at their moments, and drops those that `chance` or `min_speed` rule out. */
static void sift(const sr_stride *stride, int round, occasion *now)
{
    const sr_event *event = now->event;
    sr_sample *sample = now->sample;
    sr_stride_sample(stride, now->share, now->fraction, sample);
    const int lanes = sr_lanes_for(stride->batch->count);
    for (int i = 0; i < lanes; i++)
        sample->shown[i] = now->share[i] <= 1 ? 1 : 0;
    sample->block.live = sample->shown;
    const sr_lane_uint *key = (const sr_lane_uint *)sample->block.input[SR_IN_KEY];
    const sr_lane_int *birth_tick = sr_batch_birth_ticks(stride->batch);
    const bool once = event->trigger == SR_ON_BIRTH || event->trigger == SR_ON_DEATH || event->trigger == SR_ON_AGE;
    const uint32_t salt = sr_hash(event->salt ^ stride->source->key, (uint32_t)round);
    for (int i = 0; i < lanes; i++)
        now->key[i] = sr_hash(key[i], salt + (once ? 0 : (uint32_t)stride->tick - (uint32_t)birth_tick[i]));
    if (sr_value_is(&event->chance, 1) && sr_value_is(&event->min_speed, 0))
        return;
    sr_lanes chance, least;
    sr_eval(&event->chance, &sample->block, &chance);
    sr_eval(&event->min_speed, &sample->block, &least);
    for (int i = 0; i < lanes; i++) {
        if (now->share[i] > 1)
            continue;
        const float speed =
            event->trigger == SR_ON_COLLISION ? stride->impacts->speed[i] : sr_length(SR_LANE(sample->own_velocity, i));
        if (!(sr_random(now->key[i], CHANCE_SALT) < chance[i]) || speed < least[i])
            now->share[i] = SR_NEVER;
    }
}

static const sr_parent *describe_parent(const sr_stride *stride, const occasion *now, int i, const sr_emitter *child,
                                        bool dressed, sr_brood *brood)
{
    const sr_sample *sample = now->sample;
    const sr_impacts *impacts = stride->impacts;
    if (!brood->parents)
        brood->parents = sr_arena_new();
    const int slots = child == now->event->successor ? stride->source->emitter->rules.slots : 0;
    sr_parent *parent = sr_arena_alloc(brood->parents, 1, sizeof *parent + (size_t)slots * sizeof(float));
    *parent = (sr_parent){.child = child,
                          .position = SR_LANE(sample->position, i),
                          .velocity = SR_LANE(sample->velocity, i),
                          .age = sample->age[i],
                          .life = sample->block.input[SR_IN_LIFE][i],
                          .key = ((const sr_lane_uint *)sample->block.input[SR_IN_KEY])[i]};
    if (impacts && impacts->share[i] <= 1 &&
        (now->event->trigger == SR_ON_COLLISION || now->event->trigger == SR_ON_DEATH))
        parent->normal = SR_LANE(impacts->normal, i);
    if (dressed) {
        parent->size = sample->size[0][i];
        for (int channel = 0; channel < 4; channel++)
            parent->color[channel] = sr_clamp(channel < 3 ? sample->color[channel][i] : sample->alpha[i], 0, 1);
    }
    for (int slot = 0; slot < slots; slot++)
        parent->variables[slot] = sample->block.input[SR_IN_VARIABLE + slot][i];
    return parent;
}

static bool make_room(sr_brood *brood, const sr_emitter *child, size_t count)
{
    const size_t bytes = count * sr_budget_weight(child) + sizeof(sr_parent);
    if (brood->overflow)
        return false;
    if (!sr_budget_claim(brood->budget, bytes)) {
        brood->overflow = child;
        return false;
    }
    brood->claimed += bytes;
    SR_RESERVE(brood->births, brood->births.count + count);
    return true;
}

static void spawn(const sr_stride *stride, const occasion *now, bool dressed, sr_brood *brood)
{
    sr_lanes counts;
    sr_eval(&now->event->count, &now->sample->block, &counts);
    for (int i = 0; i < stride->batch->count; i++) {
        if (now->share[i] > 1)
            continue;
        const float whole = sr_floor(counts[i]);
        const uint32_t count = (uint32_t)whole + (sr_random(now->key[i], COUNT_SALT) < counts[i] - whole);
        const uint32_t stride_of_index = brood->purpose.sparse ? count / SPARSE_CHILDREN + 1 : 1;
        if (!count || !make_room(brood, now->event->child, (count - 1) / stride_of_index + 1))
            continue;
        const sr_parent *parent = describe_parent(stride, now, i, now->event->child, dressed, brood);
        for (uint32_t index = 0; index < count; index += stride_of_index)
            brood->births.items[brood->births.count++] =
                (sr_birth){stride->tick, now->fraction[i], sr_hash(now->key[i], index), index, count, .parent = parent};
    }
}

static void hand_over(const sr_stride *stride, const occasion *now, const ending *end, bool dressed, sr_brood *brood)
{
    const sr_event *event = now->event;
    const sr_lane_uint *ids = (const sr_lane_uint *)sr_batch_read(stride->batch, SR_SERIAL);
    const float *index = now->sample->block.input[SR_IN_INDEX], *count = now->sample->block.input[SR_IN_COUNT];
    for (int i = 0; i < stride->batch->count; i++)
        if (now->share[i] <= 1 && end->cause[i] == event && make_room(brood, event->successor, 1))
            brood->births.items[brood->births.count++] =
                (sr_birth){stride->tick,
                           now->fraction[i],
                           ids[i],
                           (uint32_t)index[i],
                           (uint32_t)count[i],
                           stride->source->emitter,
                           describe_parent(stride, now, i, event->successor, dressed, brood)};
}

static void record_sounds(const sr_stride *stride, const occasion *now, sr_brood *brood)
{
    const sr_event_sound *sound = &now->event->sound;
    sr_lanes gain, size, pitch, duration;
    sr_eval(&sound->gain, &now->sample->block, &gain);
    sr_eval(&sound->size, &now->sample->block, &size);
    sr_eval(&sound->pitch, &now->sample->block, &pitch);
    sr_eval(&sound->duration, &now->sample->block, &duration);
    for (int i = 0; i < stride->batch->count; i++)
        if (now->share[i] <= 1 && gain[i] > 0)
            SR_PUSH(brood->sounds, (sr_sounding){now->event,
                                                 stride->source->instance,
                                                 ((double)stride->tick + now->fraction[i]) / stride->source->tick_rate,
                                                 SR_LANE(now->sample->position, i),
                                                 now->key[i],
                                                 {gain[i], size[i], pitch[i], duration[i]}});
}

static void act(const sr_stride *stride, occasion *now, const ending *end, sr_brood *brood)
{
    const sr_event *event = now->event;
    const bool dressed =
        (event->child && event->child->takes_after) || (event->successor && event->successor->takes_after);
    sr_sample_locate(stride->source, now->sample);
    if (dressed)
        sr_sample_dress(stride->source->emitter, now->sample);
    if (is_wanted(stride, event->child, brood->purpose))
        spawn(stride, now, dressed, brood);
    if (is_wanted(stride, event->successor, brood->purpose))
        hand_over(stride, now, end, dressed, brood);
    if (is_heard(stride, event, brood->purpose))
        record_sounds(stride, now, brood);
}

/* Of the events that end a life, the earliest does, and among equals the first in the list. */
static void find_ending(const sr_stride *stride, const sr_firings *firings, occasion *now, ending *end)
{
    for (int round = 0, count = 0;; round++) {
        take_round(stride, firings, round, end->share, now->share, &count);
        if (!count)
            return;
        sift(stride, round, now);
        for (int i = 0; i < stride->batch->count; i++)
            if (now->share[i] < end->share[i] || (now->share[i] <= 1 && !end->cause[i])) {
                end->share[i] = now->share[i];
                end->cause[i] = now->event;
            }
    }
}

/* A particle that has become another has not died. */
static void list_deaths(const sr_stride *stride, const ending *end, sr_firings *firings)
{
    for (int i = 0, lanes = sr_lanes_for(stride->batch->count); i < lanes; i++) {
        const sr_event *cause = end->cause[i];
        const bool moved_on = cause && cause->successor && cause->trigger != SR_ON_DEATH;
        firings->first[i] = moved_on ? SR_NEVER : end->share[i];
        firings->spacing[i] = SR_NEVER;
    }
}

static void end_lives(const sr_stride *stride, const ending *end)
{
    sr_lanes later;
    sr_batch_ages(stride->batch, stride->tick + 1, 0, stride->source->tick_rate, later);
    float *last_age = *sr_batch_column(stride->batch, SR_END);
    for (int i = 0; i < stride->batch->count; i++)
        if (end->cause[i])
            last_age[i] = sr_min(last_age[i], sr_min(stride->age[i] + end->share[i] * stride->seconds[i], later[i]));
}

/* Of several death events with `become`, the first that happens takes the particle. */
static void claim(const sr_stride *stride, const occasion *now, ending *end)
{
    for (int i = 0; i < stride->batch->count; i++)
        if (now->share[i] <= 1 && !(end->cause[i] && end->cause[i]->successor))
            end->cause[i] = now->event;
}

void sr_happen(const sr_stride *stride, sr_brood *brood)
{
    const sr_event *events = stride->source->emitter->events.items;
    const size_t event_count = stride->source->emitter->events.count;
    const size_t lanes = (size_t)sr_lanes_for(stride->batch->count);
    sr_firings firings[SR_MAX_EVENTS];
    sr_sample sample;
    occasion now = {.sample = &sample};
    ending end;
    sr_trigger_firings(stride, &(sr_event){.trigger = SR_ON_DEATH}, firings);
    memcpy(end.share, firings->first, lanes * sizeof(float));
    memset(end.cause, 0, lanes * sizeof(sr_event *));

    bool ends = false;
    for (size_t e = 0; e < event_count; e++) {
        now.event = &events[e];
        if (events[e].inert)
            continue;
        if (events[e].trigger != SR_ON_DEATH)
            sr_trigger_firings(stride, &events[e], &firings[e]);
        if (events[e].ends)
            find_ending(stride, &firings[e], &now, &end);
        ends |= events[e].ends;
    }
    for (size_t e = 0; e < event_count; e++) {
        now.event = &events[e];
        const bool claims = events[e].trigger == SR_ON_DEATH && events[e].successor;
        if (events[e].inert || (!claims && !matters(stride, &events[e], brood->purpose)))
            continue;
        if (events[e].trigger == SR_ON_DEATH)
            list_deaths(stride, &end, &firings[e]);
        for (int round = 0, count = 0; !brood->overflow; round++) {
            take_round(stride, &firings[e], round, end.share, now.share, &count);
            if (!count)
                break;
            sift(stride, round, &now);
            if (claims)
                claim(stride, &now, &end);
            act(stride, &now, &end, brood);
        }
    }
    if (ends)
        end_lives(stride, &end);
}
