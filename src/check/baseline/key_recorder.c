#include "check/baseline/key_recorder.h"

#include "asset/music/source.h"
#include "draw/world/prop.h"
#include "load/compiled.h"
#include "load/cues/intervals.h"
#include "load/document.h"
#include "scene/bind.h"
#include "sim/emitter_keys.h"

#include <search.h>
#include <stdlib.h>

/* Top-level keys that cannot change the picture, or that are recorded by what they lead to. Every other one, present or
 * future, gets a track. */
static const char *const passed_over[] = {
    "sparkreel", "description", "extends", "$schema",   "params",     "locals",   "expect",      "size",
    "fps",       "duration",    "units",   "tick_rate", "time_scale", "music",    "sound_delay", "breaks_at",
    "cues",      "emitters",    "objects", "lights",    "gases",      "positions"};

/* A track as it is made. All the instances of an effect share one, which keeps a long show's baseline small. Within a
 * frame it folds a value only where it differs from the one before, so a constant and an expression that comes to the
 * same thing hash alike, and one that is always its preset leaves nothing. */
typedef struct {
    sr_key_track track;
    bool kept; /* even with no runs: the scene gives it, and it has no preset to be measured from */
    uint32_t frame, instance_number;
    uint64_t previous, hash;
} accumulator;

/* The keys of the scene itself, or of one emitter, light or object. */
typedef struct {
    const void *source; /* the struct that holds them */
    const sr_key_value *entries;
    accumulator **accumulators;
    size_t count;
    size_t pose_count; /* of an object: its first so many draw their random numbers as its pose does */
    uint64_t name_hash;
} key_owner;

/* One instance of a light or an object, in scene time. */
typedef struct {
    const key_owner *keys;
    const char *name;
    const sr_effect_instance *instance;
    double begin, end;
} interval;

struct sr_key_recorder {
    sr_arena *arena;
    sr_scene *scene;
    sr_asset_hasher assets;
    void *owners, *accumulators; /* tsearch trees */
    SR_ARRAY(interval) intervals;
    const key_owner *top;
    accumulator *view, *pace, *order, *cues, *gases;

    uint32_t frame;
    sr_instant now; /* of the scene itself */
    /* Of the latest particles. */
    const sr_source *source;
    const key_owner *emitter;
    uint32_t particle;
};

/* ---- Tracks ---- */

static accumulator *find_accumulator(sr_key_recorder *self, sr_key_track track)
{
    accumulator *const *known = tfind(&track, &self->accumulators, sr_key_track_order);
    if (!known)
        known = tsearch(sr_arena_copy(self->arena, &(accumulator){track}, sizeof(accumulator)), &self->accumulators,
                        sr_key_track_order);
    sr_key_track *shared = &(*known)->track;
    if (shared->value && (!track.value || strcmp(shared->value, track.value) != 0))
        shared->value = NULL;
    shared->origin = track.origin < shared->origin ? track.origin : shared->origin;
    return *known;
}

static accumulator *add_summary(sr_key_recorder *self, const char *key)
{
    accumulator *summary = find_accumulator(self, (sr_key_track){"", key, .origin = SR_KEY_SUMMARY});
    summary->kept = true;
    return summary;
}

static void close_frame(accumulator *self)
{
    if (self->hash)
        sr_key_track_add(&self->track, self->frame, self->hash);
    self->hash = self->previous = self->instance_number = 0;
}

static void begin_instance(accumulator *self, uint32_t frame)
{
    if (frame != self->frame)
        close_frame(self);
    self->frame = frame;
    self->instance_number++;
}

static void accumulate(accumulator *self, uint32_t particle, uint64_t value)
{
    if (value != self->previous)
        self->hash = sr_fold(sr_fold(self->hash, (uint64_t)self->instance_number << 32 | particle), value);
    self->previous = value;
}

static void accumulate_instance(accumulator *self, uint32_t frame, uint64_t value)
{
    begin_instance(self, frame);
    accumulate(self, 0, value);
}

/* ---- Owners ---- */

static int by_source(const void *first, const void *second)
{
    const uintptr_t a = (uintptr_t)((const key_owner *)first)->source,
                    b = (uintptr_t)((const key_owner *)second)->source;
    return SR_COMPARE(a, b);
}

static const key_owner *find_owner(const sr_key_recorder *self, const void *source)
{
    const key_owner *const *known = tfind(&(key_owner){source}, &self->owners, by_source);
    return known ? *known : NULL;
}

static key_owner *add_owner(sr_key_recorder *self, const void *source, const char *name, const sr_key_values *values)
{
    const size_t count = values->list.count;
    key_owner *added = sr_arena_alloc(self->arena, 1, sizeof *added);
    *added = (key_owner){source, values->list.items, sr_arena_alloc(self->arena, count, sizeof(accumulator *)), count,
                         .name_hash = sr_fold_text(1, name)};
    sr_arena_adopt(self->arena, values->list.items, free);
    for (size_t i = 0; i < count; i++) {
        const sr_key_value *entry = &added->entries[i];
        added->accumulators[i] =
            find_accumulator(self, (sr_key_track){name, entry->key, entry->text,
                                                  .origin = entry->written ? SR_KEY_WRITTEN : SR_KEY_IMPLIED});
        added->accumulators[i]->kept |= entry->written && !entry->has_preset;
    }
    tsearch(added, &self->owners, by_source);
    return added;
}

static const char *owner_name(sr_key_recorder *self, const sr_document *document, const char *list, const char *name)
{
    if (document == self->scene->top)
        return sr_arena_printf(self->arena, "%s.%s", list, name);
    return sr_arena_printf(self->arena, "%s/%s.%s", sr_source_name(self->arena, document->origin.file.path), list,
                           name);
}

static bool is_passed_over(const sr_scene *scene, const sr_key *key)
{
    for (size_t i = 0; i < SR_COUNT(passed_over); i++)
        if (strcmp(passed_over[i], key->name) == 0)
            return true;
    return scene->footage && strcmp(key->name, "background") == 0;
}

static const key_owner *add_top(sr_key_recorder *self)
{
    const sr_scene *scene = self->scene;
    SR_ARRAY(sr_key) keys = {0};
    for (const sr_key *key = sr_scene_keys; key->name; key++)
        if (!is_passed_over(scene, key))
            SR_PUSH(keys, *key);
    SR_PUSH(keys, (sr_key){0});
    sr_key_values values = {self->arena, self->assets};
    sr_key_values_add_keys(&values, "", keys.items, scene->top, (sr_scoped){scene->facts.tree, &scene->top->scope});
    free(keys.items);
    /* Any light, even one that is off, takes the place of the headlight. */
    accumulator *lights = add_summary(self, "lights");
    if (scene->draw_scene.rig.lit)
        sr_key_track_add(&lights->track, 0, 1);
    const sr_music_analysis *heard = scene->music_source->analysis;
    if (heard)
        sr_key_track_add(&find_accumulator(self, (sr_key_track){"", "music", .origin = SR_KEY_WRITTEN})->track, 0,
                         heard->hash | 1);
    return add_owner(self, scene->top, "", &values);
}

/* The simulation's own keys show in the particles, all but the height that `size` may give. */
static const key_owner *emitter_keys(sr_key_recorder *self, const sr_source *source)
{
    const sr_emitter *emitter = source->emitter;
    const key_owner *known = find_owner(self, emitter);
    if (known)
        return known;
    const sr_document *document = sr_document_of(source->instance);
    const sr_scoped from = document->emitters.sources[emitter->index];
    sr_key_values values = {self->arena, self->assets};
    sr_key_values_add_keys(&values, "", sr_find_key(sr_scene_keys, "emitters")->more, emitter, from);
    if (emitter->size.width > 1)
        sr_key_values_add_keys(&values, "", (sr_key[]){*sr_find_key(sr_emitter_keys, "size"), {0}}, emitter, from);
    return add_owner(self, emitter, owner_name(self, document, "emitters", emitter->name), &values);
}

static const key_owner *member_keys(sr_key_recorder *self, const sr_document *document, const char *list,
                                    const void *member, sr_scoped from)
{
    const key_owner *known = find_owner(self, member);
    if (known)
        return known;
    const sr_key *key = sr_find_key(sr_scene_keys, list);
    sr_key_values values = {self->arena, self->assets};
    sr_key_values_add_keys(&values, "", key->keys, member, from);
    const size_t pose_count = key->more ? values.list.count : 0;
    sr_key_values_add_keys(&values, "", key->more, member, from);
    key_owner *added = add_owner(self, member, owner_name(self, document, list, from.node->key), &values);
    added->pose_count = pose_count;
    return added;
}

static bool add_intervals(void *context, const sr_effect_instance *instance, double begin, double end)
{
    sr_key_recorder *self = context;
    const sr_document *document = sr_document_of(instance);
    for (size_t i = 0; i < document->lights.count; i++) {
        const sr_light *light = (const sr_light *)document->lights.items + i;
        const sr_scoped from = document->lights.sources[i];
        if (light->on)
            SR_PUSH(self->intervals, (interval){member_keys(self, document, "lights", light, from), from.node->key,
                                                instance, begin, end});
    }
    for (size_t i = 0; i < document->objects.count; i++) {
        const sr_prop *prop = (const sr_prop *)document->effect.objects[i];
        const sr_scoped from = document->objects.sources[i];
        if (prop->visible)
            SR_PUSH(self->intervals, (interval){member_keys(self, document, "objects", prop, from), from.node->key,
                                                instance, begin, end});
    }
    return true;
}

/* ---- Frames ---- */

static bool is_per_particle(const sr_key_value *entry)
{
    return entry->value && entry->when > SR_OVER_TIME;
}

static uint64_t unless_fallback(const sr_key_value *entry, uint64_t hash)
{
    return hash == entry->fallback ? 0 : hash;
}

static void record_instance(const sr_key_recorder *self, const key_owner *keys, sr_instant now, uint32_t pose_key)
{
    for (size_t i = 0; i < keys->count; i++) {
        const sr_key_value *entry = &keys->entries[i];
        begin_instance(keys->accumulators[i], self->frame);
        if (is_per_particle(entry))
            continue;
        uint64_t hash = entry->hash;
        if (entry->value) {
            sr_instant own = now;
            own.key = i < keys->pose_count ? pose_key : now.key;
            const sr_vec parts = sr_eval_at(entry->value, own);
            hash = sr_components_hash((const float[]){parts.x, parts.y, parts.z}, 1, entry->value->width);
        }
        accumulate(keys->accumulators[i], 0, unless_fallback(entry, hash));
    }
}

/* Where, when and with what seed a cue put its effect. */
static void record_placement(const sr_key_recorder *self, const sr_effect_instance *instance)
{
    if (!instance->cue)
        return;
    const sr_vec at = instance->position, x = sr_instance_vector(instance, (sr_vec){1, 0, 0}),
                 y = sr_instance_vector(instance, (sr_vec){0, 1, 0});
    const float numbers[] = {
        at.x, at.y, at.z, x.x, x.y, x.z, y.x, y.y, y.z, instance->scale, (float)instance->at, (float)instance->pace};
    accumulate_instance(self->cues, self->frame, sr_fold_floats(instance->seed, numbers, SR_COUNT(numbers)));
}

static void record_particles(const sr_key_value *entry, accumulator *track, const sr_slice *slice,
                             const sr_sample *sample, uint32_t particle)
{
    _Alignas(64) sr_lanes parts[3];
    sr_eval(entry->value, &sample->block, parts);
    for (int i = 0; i < slice->batch->count; i++)
        if (sample->shown[i] != 0)
            accumulate(track, particle++,
                       unless_fallback(entry, sr_components_hash(&parts[0][0] + i, SR_BLOCK, entry->value->width)));
}

static void record_sample(void *context, const sr_slice *slice, const sr_sample *sample)
{
    sr_key_recorder *self = context;
    uint32_t shown = 0;
    for (int i = 0; i < slice->batch->count; i++)
        shown += sample->shown[i] != 0;
    if (!shown)
        return;
    if (slice->source != self->source) {
        self->source = slice->source;
        self->emitter = emitter_keys(self, slice->source);
        self->particle = 0;
        record_instance(self, self->emitter, self->now, 0);
        record_placement(self, slice->source->instance);
        accumulate_instance(self->order, self->frame, self->emitter->name_hash);
    }
    for (size_t i = 0; i < self->emitter->count; i++)
        if (is_per_particle(&self->emitter->entries[i]))
            record_particles(&self->emitter->entries[i], self->emitter->accumulators[i], slice, sample, self->particle);
    self->particle += shown;
}

/* Its own keys and those that feed it show in its matter. */
static void record_gas(sr_key_recorder *self, const sr_gas_state *state, double seconds)
{
    const sr_effect_instance *instance = state->instance;
    const sr_document *document = sr_document_of(instance);
    const key_owner *keys =
        member_keys(self, document, "gases", state->gas, document->gases.sources[state->gas->index]);
    const uint32_t key = state->grid.shape.seed;
    record_instance(self, keys, sr_instance_instant(instance, sr_instance_time(instance, seconds), key), key);
    record_placement(self, instance);
    accumulate_instance(self->gases, self->frame, sr_fluid_hash(state->fluid));
}

uint64_t sr_fold_view(uint64_t hash, const sr_scene *scene, int64_t frame)
{
    const sr_view view = sr_scene_view(scene, sr_frame_seconds(&scene->facts, frame));
    const sr_vec parts[] = {view.eye,
                            view.axes.x,
                            view.axes.y,
                            view.axes.z,
                            {view.focal, view.centre_x, view.centre_y},
                            {view.focus, view.aperture}};
    for (size_t i = 0; i < SR_COUNT(parts); i++)
        hash = sr_fold(sr_fold_pair(hash, parts[i].x, parts[i].y), sr_portable_bits(parts[i].z));
    return hash;
}

void sr_key_recorder_record(sr_key_recorder *self, uint32_t frame, const sr_inspector *inspector,
                            sr_particle_visitor *visit, void *context)
{
    const sr_scene *scene = self->scene;
    const double seconds = sr_scene_time(scene, inspector->seconds);
    const float pace = (float)sr_scene_pace(scene, inspector->seconds);
    self->frame = frame;
    self->now = sr_camera_instant(&scene->draw_scene.camera, seconds);
    record_instance(self, self->top, self->now, 0);
    /* Points are measured in pixels of the scene's own size, whatever the clip's. */
    const float pixel = sr_scene_view(scene, inspector->seconds).pixel;
    accumulate_instance(self->view, frame, sr_fold_view(sr_fold_floats(1, &pixel, 1), scene, frame));
    accumulate_instance(self->pace, frame, pace == 1 ? 0 : sr_fold_floats(1, &pace, 1));
    for (size_t i = 0; i < self->intervals.count; i++) {
        const interval *each = &self->intervals.items[i];
        if (seconds < each->begin || seconds >= each->end)
            continue;
        const sr_effect_instance *instance = each->instance;
        const sr_instant own = sr_instance_instant(instance, sr_instance_time(instance, seconds),
                                                   sr_hash_text(instance->seed, each->name));
        record_instance(self, each->keys, own, sr_hash_text(~instance->seed, each->name));
        record_placement(self, instance);
    }
    size_t gas_count = 0;
    const sr_gas_moment *gases = sr_sim_gases(inspector->sim, &gas_count);
    for (size_t i = 0; i < gas_count; i++)
        record_gas(self, gases[i].state, seconds);
    self->source = NULL;
    sr_inspector_list(inspector, visit, context, &(sr_sample_visitor){record_sample, self});
}

sr_key_recorder *sr_key_recorder_new(sr_arena *arena, sr_scene *scene, sr_asset_hasher assets)
{
    sr_key_recorder *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sr_key_recorder){arena, scene, assets};
    self->view = add_summary(self, "camera");
    self->order = add_summary(self, "emitters");
    self->cues = add_summary(self, "cues");
    self->gases = add_summary(self, "gases");
    self->gases->kept = false;
    self->pace = add_summary(self, "time_scale");
    self->pace->track.origin = SR_KEY_WRITTEN;
    self->top = add_top(self);
    sr_each_interval(scene, add_intervals, self);
    return self;
}

void sr_key_recorder_finish(sr_key_recorder *self, sr_key_tracks *tracks)
{
    /* The root of a tree points to one of its items. */
    while (self->accumulators) {
        accumulator *each = *(accumulator **)self->accumulators;
        tdelete(each, &self->accumulators, sr_key_track_order);
        close_frame(each);
        if (each->kept || each->track.runs.count)
            SR_PUSH(*tracks, each->track);
    }
    tdestroy(self->owners, sr_leave_to_arena);
    free(self->intervals.items);
}
