#include "sim/troupe.h"

#include <stdlib.h>

enum { TICKS_A_LEG = 16, MOST_SOUNDS = 10 * 1000 * 1000 };

/* Passes births to the streams that they are for. */
static bool deliver(sr_stream *streams, sr_brood *brood, sr_soundings *sounds, sr_error *error)
{
    for (size_t i = 0; i < brood->births.count && !brood->overflow; i++) {
        const sr_birth *birth = &brood->births.items[i];
        sr_stream *stream = &streams[birth->parent->child->index];
        const size_t weight = sr_budget_weight(birth->parent->child);
        stream->claimed += weight;
        brood->claimed -= weight;
        SR_PUSH(stream->spawned, *birth);
    }
    for (size_t i = 0; sounds && i < brood->sounds.count; i++)
        SR_PUSH(*sounds, brood->sounds.items[i]);
    free(brood->births.items);
    free(brood->sounds.items);
    return !brood->overflow || sr_budget_refuse(brood->overflow, error);
}

bool sr_troupe_advance(sr_stream *streams, int32_t from, int32_t to, sr_purpose purpose, sr_soundings *sounds,
                       sr_pool *pool, sr_error *error)
{
    const sr_effect *effect = streams->schedule.source.instance->effect;
    sr_broods broods = {0};
    bool ok = true;
    for (size_t i = 0; i < effect->emitter_count && ok; i++) {
        const size_t index = effect->parents_first[i], delivered = broods.count;
        if (purpose.listening && !effect->emitters[index]->audible)
            continue;
        ok = sr_stream_advance(&streams[index], from, to, purpose, &broods, pool, error);
        for (size_t b = delivered; b < broods.count; b++)
            ok = deliver(streams, &broods.items[b], sounds, error) && ok;
    }
    for (size_t b = 0; b < broods.count; b++) {
        sr_arena_free(&broods.items[b].parents);
        sr_budget_release(streams->budget, broods.items[b].claimed);
    }
    free(broods.items);
    return ok;
}

static int compare_sounds(const void *first, const void *second)
{
    const sr_sounding *a = first, *b = second;
    return a->seconds != b->seconds ? (a->seconds < b->seconds ? -1 : 1) : (a->key > b->key) - (a->key < b->key);
}

bool sr_instance_listen(const sr_effect_instance *instance, double from, double to, sr_soundings *sounds, sr_pool *pool,
                        sr_error *error)
{
    const sr_effect *effect = instance->effect;
    const sr_purpose purpose = {(int32_t)(fmax(from, 0) * effect->tick_rate), .listening = true};
    const int32_t past = (int32_t)ceil(fmin(to * effect->tick_rate, INT32_MAX - TICKS_A_LEG));
    sr_stream *streams = sr_alloc(effect->emitter_count, sizeof *streams);
    sr_memory_budget budget = {0};
    int32_t tick = past;
    for (size_t i = 0; i < effect->emitter_count; i++) {
        const sr_source source = sr_source_of(instance, effect->emitters[i]);
        sr_stream_start(&streams[i], &source, 0, &budget);
        if (source.emitter->audible)
            tick = sr_min_int(tick, sr_stream_first_needed(&streams[i], purpose.goal));
    }
    const size_t before = sounds->count;
    bool ok = true;
    for (; tick < past && ok; tick += TICKS_A_LEG)
        ok = sr_troupe_advance(streams, tick, sr_min_int(tick + TICKS_A_LEG, past), purpose, sounds, pool, error) &&
             (sounds->count <= MOST_SOUNDS || sr_fail(error, SR_BAD_INPUT, sounds->items[MOST_SOUNDS].event->when.where,
                                                      "the scene passes the limit of %d sounds at once", MOST_SOUNDS));
    for (size_t i = 0; i < effect->emitter_count; i++)
        sr_stream_release(&streams[i]);
    free(streams);

    size_t kept = before;
    for (size_t i = before; i < sounds->count; i++)
        if (sounds->items[i].seconds >= from && sounds->items[i].seconds < to)
            sounds->items[kept++] = sounds->items[i];
    sounds->count = kept;
    if (kept > before)
        qsort(sounds->items + before, kept - before, sizeof(sr_sounding), compare_sounds);
    return ok;
}
