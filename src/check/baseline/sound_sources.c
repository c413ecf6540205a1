#include "check/baseline/sound_sources.h"

#include "load/document.h"
#include "render/listener.h"
#include "sim/event/event.h"
#include "sound/limiter.h"

#include <stdlib.h>

static bool plays_files(const sr_scene *scene)
{
    for (size_t i = 0; i < scene->emitter_count; i++) {
        const sr_items *events = &scene->emitters[i]->events;
        for (size_t event = 0; event < events->count; event++)
            if (((const sr_event *)events->items)[event].sound.recording)
                return true;
    }
    return scene->music.stream;
}

static uint64_t hash_music(const sr_scene *scene, sr_key_values *values)
{
    const sr_document *top = scene->top;
    sr_key_values_add_keys(values, "", sr_music_keys, &top->music, (sr_scoped){NULL, &top->scope});
    uint64_t hash = scene->footage ? values->assets.hash(values->assets.context,
                                                         (sr_asset){sr_footage_describe(scene->footage)->path})
                                   : 1;
    for (size_t i = 0; i < values->list.count; i++)
        /* These two cannot be heard. */
        if (strcmp(values->list.items[i].key, "bpm") != 0 && strcmp(values->list.items[i].key, "first_beat") != 0)
            hash = sr_fold(hash, values->list.items[i].hash);
    return sr_fold(hash, top->loop);
}

static uint64_t fold_voice(uint64_t hash, const sr_voice *voice, sr_key_values *values)
{
    const sr_event_sound *sound = voice->sound;
    const sr_sound_params params = voice->params;
    const float numbers[] = {params.gain, params.size, params.pitch, params.duration, voice->distance, voice->pan};
    hash = sr_fold(hash, sound->recording ? sr_key_values_hash_tree(values, sound->play, false) : sound->timbre);
    return sr_fold_floats(sr_fold(sr_fold(hash, (uint64_t)voice->start), voice->key), numbers, SR_COUNT(numbers));
}

bool sr_sound_sources_hash(sr_arena *arena, const sr_scene *scene, sr_pool *pool, sr_asset_hasher assets,
                           uint64_t *hash, sr_error *error)
{
    *hash = 0;
    if (!plays_files(scene))
        return true;
    sr_key_values values = {arena, assets};
    *hash = hash_music(scene, &values);
    sr_listener listener = {0};
    sr_listener_start(&listener, scene, pool);
    const int64_t end = llround(sr_frame_seconds(&scene->facts, scene->facts.frames) * SR_SAMPLE_RATE);
    bool ok = true;
    for (int64_t from = 0; ok && from < end; from += SR_MIX_BLOCK) {
        ok = sr_listener_seek(&listener, from, from + SR_MIX_BLOCK, error);
        for (size_t i = 0; ok && i < listener.voices.count; i++) {
            const sr_voice *voice = &listener.voices.items[i];
            if ((voice->start >= from || from == 0) && voice->start < from + SR_MIX_BLOCK)
                *hash = fold_voice(*hash, voice, &values);
        }
    }
    sr_listener_release(&listener);
    free(values.list.items);
    return ok;
}
