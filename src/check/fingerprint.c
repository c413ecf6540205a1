#include "check/fingerprint.h"

#include "asset/av/sound.h"
#include "base/hash.h"
#include "check/assets.h"
#include "check/key_recorder.h"
#include "check/sound_sources.h"
#include "render/soundtrack.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    size_t index;   /* among the fingerprint's emitters */
    uint64_t state; /* of its hash in the latest frame */
} ledger;

typedef struct {
    sr_arena *arena;
    sr_fingerprint *print;
    uint32_t *variable_salts;
    size_t variable_count;
    void *ledgers; /* a tsearch tree */
    /* Of the last particle. */
    const char *emitter;
    ledger *open;
    uint32_t frame;
} recorder;

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void open_tally(recorder *self, const char *emitter)
{
    ledger *const *known = tfind(&emitter, &self->ledgers, by_name);
    self->emitter = emitter;
    self->open = known ? *known : sr_arena_alloc(self->arena, 1, sizeof(ledger));
    if (!known) {
        *self->open = (ledger){sr_arena_printf(self->arena, "%s", emitter), self->print->emitters.count};
        tsearch(self->open, &self->ledgers, by_name);
        SR_PUSH(self->print->emitters, (sr_history){self->open->name});
    }
    sr_history *history = &self->print->emitters.items[self->open->index];
    if (known && history->tallies.items[history->tallies.count - 1].frame == self->frame)
        return;
    SR_PUSH(history->tallies, (sr_tally){self->frame});
    self->open->state = self->frame;
}

static uint64_t hash_particle(const recorder *self, const sr_particle *particle)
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
    recorder *self = context;
    if (particle->emitter != self->emitter)
        open_tally(self, particle->emitter);
    sr_history *history = &self->print->emitters.items[self->open->index];
    sr_tally *tally = &history->tallies.items[history->tallies.count - 1];
    const uint64_t hash = hash_particle(self, particle);
    history->hash = sr_fold(history->hash + self->frame, hash);
    self->open->state = sr_fold(self->open->state, hash);
    tally->hash = (uint32_t)(self->open->state >> (64 - SR_FRAME_HASH_BITS));
    tally->count++;
    tally->opacity += particle->color[3] > 0 && particle->color[3] < INFINITY ? particle->color[3] : 0;
}

static void keep_ledger(void *item)
{
    (void)item;
}

/* `keys` may be NULL. */
static bool record_frames(sr_arena *arena, const sr_scene *scene, sr_key_recorder *keys, sr_pool *pool,
                          sr_fingerprint *print, sr_error *error)
{
    const sr_scene_facts *facts = sr_scene_describe(scene);
    recorder self = {arena, print, sr_arena_alloc(arena, facts->variable_count, sizeof(uint32_t)),
                     facts->variable_count};
    for (size_t i = 0; i < facts->variable_count; i++)
        self.variable_salts[i] = sr_hash_text(0, facts->variables[i]);
    sr_inspector *inspector = sr_inspector_new(scene, pool);
    bool ok = true;
    for (; ok && self.frame < facts->frames; self.frame++) {
        self.emitter = NULL;
        print->views = sr_fold_view(print->views, scene, self.frame);
        ok = sr_inspector_seek(inspector, sr_frame_seconds(facts, self.frame), error);
        if (ok && keys)
            sr_key_recorder_take(keys, self.frame, inspector, record_particle, &self);
        else if (ok)
            sr_inspector_list(inspector, record_particle, &self, NULL);
    }
    sr_inspector_free(&inspector);
    tdestroy(self.ledgers, keep_ledger);
    return ok;
}

static bool record_sound(const sr_scene *scene, sr_pool *pool, sr_fingerprint *print, sr_error *error)
{
    if (!sr_scene_has_sound(scene))
        return true;
    const int64_t end = llround(sr_frame_seconds(sr_scene_describe(scene), print->frames) * SR_SAMPLE_RATE);
    sr_soundtrack *soundtrack = sr_soundtrack_new(scene, pool);
    float *stereo = sr_alloc(SR_SAMPLE_RATE, 2 * sizeof(float));
    bool ok = true;
    for (int64_t first = 0; ok && first < end; first += SR_SAMPLE_RATE) {
        const size_t count = end - first < SR_SAMPLE_RATE ? (size_t)(end - first) : SR_SAMPLE_RATE;
        ok = sr_soundtrack_mix(soundtrack, first, count, stereo, error);
        for (size_t i = 0; i < count; i++)
            if (stereo[2 * i] != 0 || stereo[2 * i + 1] != 0)
                print->sound =
                    sr_fold_pair(sr_fold(print->sound, (uint64_t)first + i), stereo[2 * i], stereo[2 * i + 1]);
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
    sr_fingerprint *print = assets->print;
    const sr_asset_hasher hasher = {sr_assets_hash, assets};
    sr_key_recorder *keys = sr_key_recorder_new(assets->arena, scene, hasher);
    const bool ok = record_frames(assets->arena, scene, keys, pool, print, error) &&
                    sr_assets_record_footage(assets, scene, error) &&
                    sr_sound_sources_hash(assets->arena, scene, pool, hasher, &print->sound_sources, error);
    sr_key_recorder_finish(keys, &print->keys);
    qsort(print->keys.items, print->keys.count, sizeof(sr_key_track), sr_key_track_order);
    if (print->decoded.count)
        qsort(print->decoded.items, print->decoded.count, sizeof(sr_decoded_hash), by_stored);
    return ok;
}

bool sr_fingerprint_take(sr_arena *arena, sr_scene *scene, sr_fingerprint_job job, sr_fingerprint *print,
                         sr_error *error)
{
    const sr_scene_facts *facts = sr_scene_describe(scene);
    *print = (sr_fingerprint){
        job.format,    SR_VERSION,    facts->width,
        facts->height, facts->frames, sr_arena_printf(arena, "%d/%d", facts->fps_numerator, facts->fps_denominator),
        "own"};
    if (facts->fit.height > 0)
        print->camera = sr_arena_printf(arena, "fit %.9g %.9g %.9g", facts->fit.x, facts->fit.y, facts->fit.height);
    /* Another version may read the same files in another way, and that is a change. */
    sr_assets assets = {arena, print,
                        job.earlier && strcmp(job.earlier->version, SR_VERSION) == 0 ? job.earlier : NULL};
    if (!sr_assets_record_files(&assets, facts, error) ||
        !(job.format == 1 ? record_frames(arena, scene, NULL, job.pool, print, error)
                          : record_frames_and_keys(&assets, scene, job.pool, error)))
        return false;
    if (!assets.earlier || !print->sound_sources || print->sound_sources != assets.earlier->sound_sources)
        return record_sound(scene, job.pool, print, error);
    print->sound = assets.earlier->sound;
    return true;
}

void sr_fingerprint_release(sr_fingerprint *print)
{
    for (size_t i = 0; i < print->emitters.count; i++)
        free(print->emitters.items[i].tallies.items);
    for (size_t i = 0; i < print->keys.count; i++)
        free(print->keys.items[i].runs.items);
    free(print->emitters.items);
    free(print->keys.items);
    free(print->assets.items);
    free(print->decoded.items);
    *print = (sr_fingerprint){0};
}
