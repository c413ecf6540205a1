#include "check/fingerprint.h"

#include "asset/sound.h"
#include "base/file.h"
#include "base/hash.h"
#include "check/key.h"
#include "render/soundtrack.h"

#include <errno.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_WORDS = 1024 };

/* A bijection of either argument, so that one changed word always changes the result. */
static uint64_t fold(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U + 1;
    return hash ^ (hash >> 29);
}

/* CPUs disagree about the bits of a NaN. */
static uint64_t bits_of(float number)
{
    uint32_t bits = UINT32_MAX;
    if (!isnan(number))
        memcpy(&bits, &number, sizeof bits);
    return bits;
}

static uint64_t fold_pair(uint64_t hash, float first, float second)
{
    return fold(hash, bits_of(first) << 32 | bits_of(second));
}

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
    uint64_t hash = fold_pair(fold(0, particle->id), particle->age, particle->life);
    for (int axis = 0; axis < 3; axis++)
        hash = fold_pair(hash, particle->position[axis], particle->velocity[axis]);
    hash = fold_pair(hash, particle->size, particle->angle);
    hash = fold_pair(hash, particle->color[0], particle->color[1]);
    hash = fold_pair(hash, particle->color[2], particle->color[3]);
    /* A sum, since the order of the columns is only that of keys in a file. */
    for (size_t i = 0; i < self->variable_count; i++)
        if (!isnan(particle->variables[i]))
            hash += fold(fold(0, self->variable_salts[i]), bits_of(particle->variables[i]));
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
    history->hash = fold(history->hash + self->frame, hash);
    self->open->state = fold(self->open->state, hash);
    tally->hash = (uint32_t)(self->open->state >> (64 - SR_FRAME_HASH_BITS));
    tally->count++;
    tally->opacity += particle->color[3] > 0 && particle->color[3] < INFINITY ? particle->color[3] : 0;
}

static void keep_ledger(void *item)
{
    (void)item;
}

static bool record_particles(sr_arena *arena, const sr_scene *scene, sr_pool *pool, sr_fingerprint *print,
                             sr_error *error)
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
        ok = sr_inspector_visit(inspector, sr_frame_seconds(facts, self.frame), record_particle, &self, error);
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
                print->sound = fold_pair(fold(print->sound, (uint64_t)first + i), stereo[2 * i], stereo[2 * i + 1]);
    }
    free(stereo);
    sr_soundtrack_free(&soundtrack);
    return ok;
}

static uint64_t hash_views(const sr_scene *scene)
{
    const sr_scene_facts *facts = sr_scene_describe(scene);
    uint64_t hash = 0;
    for (int64_t frame = 0; frame < facts->frames; frame++) {
        const sr_view view = sr_scene_view(scene, sr_frame_seconds(facts, frame));
        const sr_vec parts[] = {view.eye,
                                view.axes.x,
                                view.axes.y,
                                view.axes.z,
                                {view.focal, view.centre_x, view.centre_y},
                                {view.focus, view.aperture}};
        for (size_t i = 0; i < SR_COUNT(parts); i++)
            hash = fold(fold_pair(hash, parts[i].x, parts[i].y), bits_of(parts[i].z));
    }
    return hash;
}

static bool hash_file(const char *path, uint64_t *hash, sr_error *error)
{
    FILE *file = sr_file_open(path, SR_NOWHERE, error);
    if (!file)
        return false;
    while (!feof(file) && !ferror(file)) {
        uint64_t words[FILE_WORDS] = {0};
        const size_t size = fread(words, 1, sizeof words, file);
        for (size_t i = 0; i * sizeof *words < size; i++)
            *hash = fold(*hash, words[i]);
        *hash = fold(*hash, size);
    }
    const bool ok =
        !ferror(file) || sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "cannot read \"%s\": %s", path, strerror(errno));
    fclose(file);
    return ok;
}

/* Scenes count by what they do, so that a comment in one changes no baseline. */
static bool is_scene(const char *path)
{
    return sr_path_has_extension(path, ".yaml .yml .json .pex .plist .psi");
}

static bool record_assets(sr_arena *arena, const sr_scene_facts *facts, sr_fingerprint *print, sr_error *error)
{
    for (size_t i = 0; i < facts->input_count; i++) {
        if (is_scene(facts->inputs[i]))
            continue;
        sr_asset_hash asset = {sr_key_of_path(arena, facts->inputs[i])};
        if (!hash_file(facts->inputs[i], &asset.hash, error))
            return false;
        SR_PUSH(print->assets, asset);
    }
    if (print->assets.count)
        qsort(print->assets.items, print->assets.count, sizeof(sr_asset_hash), by_name);
    return true;
}

bool sr_fingerprint_take(sr_arena *arena, const sr_scene *scene, sr_pool *pool, sr_fingerprint *print, sr_error *error)
{
    const sr_scene_facts *facts = sr_scene_describe(scene);
    *print = (sr_fingerprint){facts->width, facts->height, facts->frames,
                              sr_arena_printf(arena, "%d/%d", facts->fps_numerator, facts->fps_denominator), "own"};
    print->views = hash_views(scene);
    if (facts->fit.height > 0)
        print->camera = sr_arena_printf(arena, "fit %.9g %.9g %.9g", facts->fit.x, facts->fit.y, facts->fit.height);
    return record_assets(arena, facts, print, error) && record_particles(arena, scene, pool, print, error) &&
           record_sound(scene, pool, print, error);
}

void sr_fingerprint_release(sr_fingerprint *print)
{
    for (size_t i = 0; i < print->emitters.count; i++)
        free(print->emitters.items[i].tallies.items);
    free(print->emitters.items);
    free(print->assets.items);
    *print = (sr_fingerprint){0};
}
