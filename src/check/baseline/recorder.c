#include "check/baseline/recorder.h"

#include "asset/av/sound.h"
#include "base/hash.h"
#include "base/text.h"
#include "check/baseline/assets.h"
#include "check/baseline/key_recorder.h"
#include "check/baseline/sound_sources.h"
#include "render/soundtrack.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    size_t index;   /* among the fingerprint's emitters */
    uint64_t state; /* of its hash in the latest frame */
} emitter_state;

typedef struct {
    sr_arena *arena;
    sr_fingerprint *fingerprint;
    uint32_t *variable_salts;
    size_t variable_count;
    void *states; /* a tsearch tree */
    /* Of the last particle. */
    const char *emitter;
    emitter_state *open;
    uint32_t frame;
} particle_recorder;

static void open_summary(particle_recorder *self, const char *emitter)
{
    emitter_state *const *known = tfind(&emitter, &self->states, sr_by_leading_text);
    self->emitter = emitter;
    self->open = known ? *known : sr_arena_alloc(self->arena, 1, sizeof(emitter_state));
    if (!known) {
        *self->open = (emitter_state){sr_arena_printf(self->arena, "%s", emitter), self->fingerprint->emitters.count};
        tsearch(self->open, &self->states, sr_by_leading_text);
        SR_PUSH(self->fingerprint->emitters, (sr_emitter_history){self->open->name});
    }
    sr_emitter_history *history = &self->fingerprint->emitters.items[self->open->index];
    if (known && history->summaries.items[history->summaries.count - 1].frame == self->frame)
        return;
    SR_PUSH(history->summaries, (sr_frame_summary){self->frame});
    self->open->state = self->frame;
}

static uint64_t hash_particle(const particle_recorder *self, const sr_particle *particle)
{
    uint64_t hash = sr_fold_pair(sr_fold(0, particle->id), particle->age, particle->life);
    for (int axis = 0; axis < 3; axis++)
        hash = sr_fold_pair(hash, particle->position[axis], particle->velocity[axis]);
    hash = sr_fold_pair(hash, particle->size, particle->angle);
    hash = sr_fold_pair(hash, particle->color[0], particle->color[1]);
    hash = sr_fold_pair(hash, particle->color[2], particle->color[3]);
    /* A sum, since the order of the columns is only that of keys in a file. */
    for (size_t i = 0; i < self->variable_count; i++)
        if (!isnan(particle->variables[i]))
            hash += sr_fold(sr_fold(0, self->variable_salts[i]), sr_portable_bits(particle->variables[i]));
    return hash;
}

static void record_particle(void *context, const sr_particle *particle)
{
    particle_recorder *self = context;
    if (particle->emitter != self->emitter)
        open_summary(self, particle->emitter);
    sr_emitter_history *history = &self->fingerprint->emitters.items[self->open->index];
    sr_frame_summary *summary = &history->summaries.items[history->summaries.count - 1];
    const uint64_t hash = hash_particle(self, particle);
    history->hash = sr_fold(history->hash + self->frame, hash);
    self->open->state = sr_fold(self->open->state, hash);
    summary->hash = (uint32_t)(self->open->state >> (64 - SR_FRAME_HASH_BITS));
    summary->count++;
    summary->opacity += particle->color[3] > 0 && particle->color[3] < INFINITY ? particle->color[3] : 0;
}

/* `keys` may be NULL. */
static bool record_frames(sr_arena *arena, const sr_scene *scene, sr_key_recorder *keys, sr_pool *pool,
                          sr_fingerprint *fingerprint, sr_error *error)
{
    const sr_scene_facts *facts = sr_scene_describe(scene);
    particle_recorder self = {arena, fingerprint, sr_arena_alloc(arena, facts->variable_count, sizeof(uint32_t)),
                              facts->variable_count};
    for (size_t i = 0; i < facts->variable_count; i++)
        self.variable_salts[i] = sr_hash_text(0, facts->variables[i]);
    sr_inspector *inspector = sr_inspector_new(scene, keys != NULL, pool);
    bool ok = true;
    for (; ok && self.frame < facts->frames; self.frame++) {
        self.emitter = NULL;
        fingerprint->views = sr_fold_view(fingerprint->views, scene, self.frame);
        ok = sr_inspector_seek(inspector, sr_frame_seconds(facts, self.frame), error);
        if (ok && keys)
            sr_key_recorder_record(keys, self.frame, inspector, record_particle, &self);
        else if (ok)
            sr_inspector_list(inspector, record_particle, &self, NULL);
    }
    sr_inspector_free(&inspector);
    tdestroy(self.states, sr_leave_to_arena);
    return ok;
}

static bool record_sound(const sr_scene *scene, sr_pool *pool, sr_fingerprint *fingerprint, sr_error *error)
{
    if (!sr_scene_has_sound(scene))
        return true;
    const int64_t end = llround(sr_frame_seconds(sr_scene_describe(scene), fingerprint->frames) * SR_SAMPLE_RATE);
    sr_soundtrack *soundtrack = sr_soundtrack_new(scene, pool);
    float *stereo = sr_alloc(SR_SAMPLE_RATE, 2 * sizeof(float));
    bool ok = true;
    for (int64_t first = 0; ok && first < end; first += SR_SAMPLE_RATE) {
        const size_t count = end - first < SR_SAMPLE_RATE ? (size_t)(end - first) : SR_SAMPLE_RATE;
        ok = sr_soundtrack_mix(soundtrack, first, count, stereo, error);
        for (size_t i = 0; i < count; i++)
            if (stereo[2 * i] != 0 || stereo[2 * i + 1] != 0)
                fingerprint->sound =
                    sr_fold_pair(sr_fold(fingerprint->sound, (uint64_t)first + i), stereo[2 * i], stereo[2 * i + 1]);
    }
    free(stereo);
    sr_soundtrack_free(&soundtrack);
    return ok;
}

static int by_stored(const void *first, const void *second)
{
    const sr_decoded_hash *a = first, *b = second;
    return (a->stored > b->stored) - (a->stored < b->stored);
}

static bool record_frames_and_keys(sr_assets *assets, sr_scene *scene, sr_pool *pool, sr_error *error)
{
    sr_fingerprint *fingerprint = assets->fingerprint;
    const sr_asset_hasher hasher = {sr_assets_hash, assets};
    sr_key_recorder *keys = sr_key_recorder_new(assets->arena, scene, hasher);
    const bool ok = record_frames(assets->arena, scene, keys, pool, fingerprint, error) &&
                    sr_assets_record_footage(assets, scene, error) &&
                    sr_sound_sources_hash(assets->arena, scene, pool, hasher, &fingerprint->sound_sources, error);
    sr_key_recorder_finish(keys, &fingerprint->keys);
    qsort(fingerprint->keys.items, fingerprint->keys.count, sizeof(sr_key_track), sr_key_track_order);
    if (fingerprint->decoded.count)
        qsort(fingerprint->decoded.items, fingerprint->decoded.count, sizeof(sr_decoded_hash), by_stored);
    return ok;
}

bool sr_fingerprint_record(sr_arena *arena, sr_scene *scene, sr_fingerprint_job job, sr_fingerprint *fingerprint,
                           sr_error *error)
{
    const sr_scene_facts *facts = sr_scene_describe(scene);
    *fingerprint = (sr_fingerprint){
        job.format,    SR_VERSION,    facts->width,
        facts->height, facts->frames, sr_arena_printf(arena, "%d/%d", facts->fps_numerator, facts->fps_denominator),
        "own"};
    if (facts->fit.height > 0)
        fingerprint->camera =
            sr_arena_printf(arena, "fit %.9g %.9g %.9g", facts->fit.x, facts->fit.y, facts->fit.height);
    /* Another version may read the same files in another way, and that is a change. */
    sr_assets assets = {arena, fingerprint,
                        job.earlier && strcmp(job.earlier->version, SR_VERSION) == 0 ? job.earlier : NULL};
    if (!sr_assets_record_files(&assets, facts, error) ||
        !(job.format == 1 ? record_frames(arena, scene, NULL, job.pool, fingerprint, error)
                          : record_frames_and_keys(&assets, scene, job.pool, error)))
        return false;
    if (!assets.earlier || !fingerprint->sound_sources || fingerprint->sound_sources != assets.earlier->sound_sources)
        return record_sound(scene, job.pool, fingerprint, error);
    fingerprint->sound = assets.earlier->sound;
    return true;
}
