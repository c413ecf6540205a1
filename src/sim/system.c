#include "sim/system.h"

#include <stdlib.h>

enum { MOST_SOUNDS = 10 * 1000 * 1000 };

sr_system *sr_system_new(const sr_effect_instance *instance, size_t most, sr_memory_budget *budget)
{
    const sr_effect *effect = instance->effect;
    sr_system *system = sr_alloc(1, sizeof *system + effect->emitter_count * sizeof(sr_emitter_state));
    system->effect = effect;
    for (size_t i = 0; i < effect->emitter_count; i++)
        sr_emitter_state_start(&system->emitters[i], sr_source_of(instance, effect->emitters[i]), most, budget);
    return system;
}

void sr_system_free(sr_system **system)
{
    for (size_t i = 0; *system && i < (*system)->effect->emitter_count; i++)
        sr_emitter_state_release(&(*system)->emitters[i]);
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

bool sr_system_advance(sr_system *system, int32_t from, int32_t to, sr_purpose purpose, sr_sound_events *sounds,
                       sr_pool *pool, sr_error *error)
{
    const sr_effect *effect = system->effect;
    sr_spawn_queues queues = {0};
    bool ok = true;
    for (size_t i = 0; i < effect->emitter_count && ok; i++) {
        const size_t index = effect->parents_first[i], delivered = queues.count;
        if (purpose.for_sound && !effect->emitters[index]->audible)
            continue;
        ok = sr_emitter_state_advance(&system->emitters[index], from, to, purpose, &queues, pool, error);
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

static int compare_sounds(const void *first, const void *second)
{
    const sr_sound_event *a = first, *b = second;
    return a->seconds != b->seconds ? SR_COMPARE(a->seconds, b->seconds) : SR_COMPARE(a->key, b->key);
}

bool sr_instance_sounds(const sr_effect_instance *instance, double from, double to, sr_sound_events *sounds,
                        sr_pool *pool, sr_error *error)
{
    const sr_effect *effect = instance->effect;
    const sr_purpose purpose = {(int32_t)(fmax(from, 0) * effect->tick_rate), .for_sound = true};
    const int32_t past = (int32_t)ceil(fmin(to * effect->tick_rate, INT32_MAX - SR_TICKS_AT_ONCE));
    sr_memory_budget budget = {0};
    sr_system *system = sr_system_new(instance, 0, &budget);
    int32_t tick = past;
    for (size_t i = 0; i < effect->emitter_count; i++)
        if (effect->emitters[i]->audible)
            tick =
                sr_min_int(tick, sr_emitter_first_needed(effect->emitters[i], purpose.goal, (float)effect->tick_rate));
    const size_t before = sounds->count;
    bool ok = true;
    for (; tick < past && ok; tick += SR_TICKS_AT_ONCE)
        ok = sr_system_advance(system, tick, sr_min_int(tick + SR_TICKS_AT_ONCE, past), purpose, sounds, pool, error) &&
             (sounds->count <= MOST_SOUNDS || sr_fail(error, SR_BAD_INPUT, sounds->items[MOST_SOUNDS].event->when.where,
                                                      "the scene passes the limit of %d sounds at once", MOST_SOUNDS));
    sr_system_free(&system);

    size_t kept = before;
    for (size_t i = before; i < sounds->count; i++)
        if (sounds->items[i].seconds >= from && sounds->items[i].seconds < to)
            sounds->items[kept++] = sounds->items[i];
    sounds->count = kept;
    if (kept > before)
        qsort(sounds->items + before, kept - before, sizeof(sr_sound_event), compare_sounds);
    return ok;
}
