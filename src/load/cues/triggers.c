/* Cues with `on`. Each becomes plain cues that hold only numbers, just as a cue sheet's rows do, so that a show and the
 * sheet that `convert` writes of it are one take. */
#include "asset/music/source.h"
#include "load/cues/choices.h"
#include "load/cues/cue_list.h"
#include "load/cues/song.h"
#include "scene/bind.h"
#include "scene/compile.h"
#include "value/variables.h"

#include <stdlib.h>

/* A cue that never fires must not take for ever either. */
enum { MOST_TRIALS = 20 * 1000 * 1000 };

/* At the very start of a sound, audio() has yet to rise. */
static const double RISE_SECONDS = 0.04;

enum { CHANCE, REPEAT, EVERY, OFFSET, POSITION, ROTATION, SCALE, TIME_SCALE, NUMBERS };
static const char *const number_keys[NUMBERS] = {"chance",   "repeat",   "every", "at",
                                                 "position", "rotation", "scale", "time_scale"};

enum { SHELL, EFFECT, SET, CHOICES };
static const char *const choice_keys[CHOICES] = {"shell", "effect", "set"};

typedef struct {
    sr_scoped from;
    sr_node *rest; /* the keys that pass on as they are */
    sr_value numbers[NUMBERS];
    sr_choice choices[CHOICES];
    int on;
    const sr_song *song;
    bool timed_by_lift;
    uint32_t identity;
} triggered_cue;

typedef struct {
    double seconds;
    size_t place;
    sr_scoped cue;
} shot;

typedef struct {
    sr_loader *loader;
    const sr_document *document;
    sr_scope scope; /* the document's, with the song's names */
    sr_song by_beats, by_pulse;
    SR_ARRAY(shot) shots;
    size_t trials;
    sr_error *error;
} trigger_reader;

typedef struct {
    sr_instant instant;
    sr_song_place place;
} moment;

/* The scene's params and locals may read the song's names too, and win over them. */
static void open_scope(trigger_reader *self)
{
    const sr_scope *own = &self->document->scope;
    sr_param *params = sr_arena_alloc(own->arena, own->param_count, sizeof *params);
    for (size_t i = 0; i < own->param_count; i++)
        params[i] = (sr_param){own->params[i].name, {own->params[i].value.node, &self->scope}};
    sr_variable *names = sr_arena_copy(own->arena, sr_song_names, sizeof sr_song_names);
    for (size_t i = 0; i < SR_SONG_NAMES; i++)
        names[i].name = sr_find_param(own, names[i].name) ? "" : names[i].name;
    self->scope = *own;
    self->scope.params = params;
    self->scope.variables = names;
    self->scope.variable_count = SR_SONG_NAMES;
    self->scope.loops = false;
}

static sr_vec evaluate(const moment *now, const sr_value *value)
{
    float variables[SR_SONG_NAMES];
    memcpy(variables, &now->place, sizeof variables);
    return sr_eval_with(value, now->instant, variables, SR_SONG_NAMES);
}

static float evaluate_by(const void *now, const sr_value *by)
{
    return evaluate(now, by).x;
}

static uint32_t hash_tree(uint32_t hash, const sr_node *node)
{
    hash = sr_hash_text(hash, node->text);
    for (size_t i = 0; i < node->count; i++)
        hash = hash_tree(hash, node->items[i]);
    return hash;
}

/* Removes the key from those that pass on, and gives it in the song's scope. */
static sr_scoped take(trigger_reader *self, triggered_cue *cue, const char *key)
{
    const sr_node *node = sr_node_get(cue->rest, key);
    sr_node_remove(cue->rest, node);
    return (sr_scoped){sr_node_is_empty(node) ? NULL : node, &self->scope};
}

static bool compile_cue(trigger_reader *self, triggered_cue *cue)
{
    cue->rest = sr_node_copy(self->loader->arena, cue->from.node);
    cue->identity = hash_tree(0, cue->rest);
    cue->timed_by_lift = sr_node_get(cue->rest, "at") != NULL;
    if (cue->timed_by_lift && sr_node_get(cue->rest, "burst_at"))
        return sr_fail(self->error, SR_BAD_INPUT, cue->rest->where, "a cue takes \"at\" or \"burst_at\", not both");
    for (int i = 0; i < NUMBERS; i++) {
        sr_key key = *sr_find_key(sr_cue_keys, i == OFFSET && !cue->timed_by_lift ? "burst_at" : number_keys[i]);
        key.type = key.type == SR_VECTOR ? SR_VECTOR : SR_NUMBER;
        key.when = SR_AFTER_PLACED; /* the first stage that may read variables */
        key.min = i == EVERY ? 0 : key.min;
        const sr_scoped from = take(self, cue, key.name);
        if (from.node && !sr_compile(&key, from, key.name, &cue->numbers[i], self->error))
            return false;
    }
    const sr_key by = {"by", SR_NUMBER, .when = SR_AFTER_PLACED};
    for (int i = 0; i < CHOICES; i++) {
        const sr_scoped from = take(self, cue, choice_keys[i]);
        if (from.node && !sr_choice_compile(&cue->choices[i], from, i != SET, &by, self->error))
            return false;
    }
    return true;
}

static float number_or(const triggered_cue *cue, int which, const moment *now, float otherwise)
{
    return cue->numbers[which].width ? evaluate(now, &cue->numbers[which]).x : otherwise;
}

static double to_thousandths(double number)
{
    return round(number * 1000) / 1000;
}

static void add_shot(trigger_reader *self, const triggered_cue *cue, const moment *now, double clip_seconds)
{
    sr_arena *arena = self->loader->arena;
    sr_node *plain = sr_node_copy(arena, cue->rest);
    const double seconds = to_thousandths(sr_clock_read(&self->document->clock, clip_seconds));
    sr_node_add_numbers(arena, plain, cue->timed_by_lift ? "at" : "burst_at", &seconds, 1);
    for (int i = POSITION; i < NUMBERS; i++) {
        const sr_vec value = evaluate(now, &cue->numbers[i]);
        const double parts[3] = {i < SCALE ? to_thousandths(value.x) : value.x, to_thousandths(value.y),
                                 to_thousandths(value.z)};
        if (cue->numbers[i].width)
            sr_node_add_numbers(arena, plain, number_keys[i], parts, (size_t)cue->numbers[i].width);
    }
    for (int i = 0; i < CHOICES; i++)
        if (cue->choices[i].node)
            sr_node_add(arena, plain, choice_keys[i], sr_choice_make(&cue->choices[i], arena, evaluate_by, now));
    SR_PUSH(self->shots, (shot){seconds, self->shots.count, {plain, cue->from.scope}});
}

/* One volley, if its chance comes up. `number` counts the beats or onsets. */
static bool fire(trigger_reader *self, const triggered_cue *cue, sr_beat heard, size_t number)
{
    const double seconds = heard.seconds;
    const uint32_t seed = sr_seed_hash(self->document->seed),
                   key = sr_hash(sr_hash(seed, cue->identity), (uint32_t)number);
    const sr_clip_clock listening = {.seconds = seconds + RISE_SECONDS};
    moment now = {{seconds, seed, key, .clip = &listening}, sr_song_place_at(cue->song, heard)};
    const bool fires = sr_random(key, seed) < number_or(cue, CHANCE, &now, 1);
    const size_t count = fires ? (size_t)sr_round(number_or(cue, REPEAT, &now, 1)) : 0;
    if (self->shots.count + count > SR_MAX_INSTANCES || ++self->trials > MOST_TRIALS)
        return sr_fail(
            self->error, SR_BAD_INPUT, cue->from.node->where,
            "cues that follow the music pass the limit of %d instances, or of %d beats and onsets among them",
            SR_MAX_INSTANCES, MOST_TRIALS);
    now.instant.count = (float)count;
    const double every = count ? number_or(cue, EVERY, &now, 0) : 0;
    for (size_t index = 0; index < count; index++) {
        now.instant.index = (float)index;
        now.instant.key = sr_hash(key, (uint32_t)index);
        add_shot(self, cue, &now, seconds + (double)index * every + number_or(cue, OFFSET, &now, 0));
    }
    return true;
}

static bool find_moments(trigger_reader *self, triggered_cue *cue, sr_beats *moments)
{
    const sr_key on = {"on", SR_CHOICE, .choices = sr_find_key(sr_cue_keys, "on")->choices, .required = true};
    const sr_key band = {"band", SR_PAIR, .max = INFINITY};
    const sr_scoped given = take(self, cue, "band");
    sr_value hertz = {.width = 2, .low = {SR_LOWEST_HERTZ, SR_HIGHEST_HERTZ}};
    if (!sr_bind_key(&on, &cue->on, take(self, cue, "on"), "a cue", "", self->error) ||
        !sr_bind_key(&band, &hertz, given, "a cue", "", self->error))
        return false;
    if (given.node && (cue->on != SR_CUE_ON_ONSET || hertz.width != 2))
        return sr_fail(self->error, SR_BAD_INPUT, given.node->where,
                       "\"band\" is two frequencies for onsets, as in {on: onset, band: [60, 250]}");
    sr_song *song = cue->on == SR_CUE_ON_PULSE ? &self->by_pulse : &self->by_beats;
    if (!song->places && !sr_song_open(song, self->document, cue->on == SR_CUE_ON_PULSE, self->error))
        return false;
    cue->song = song;
    *moments = cue->on == SR_CUE_ON_ONSET
                   ? *sr_music_source_onsets(self->scope.music, (sr_band){hertz.low[0], hertz.low[1]})
                   : song->beats;
    return true;
}

/* Binding a plain cue checks the keys that pass on, but a cue that never fires makes none. */
static bool check_rest(trigger_reader *self, const triggered_cue *cue)
{
    sr_arena *arena = self->loader->arena;
    sr_node *keys = sr_node_copy(arena, cue->rest);
    sr_node_add_numbers(arena, keys, "at", &(double){0}, 1); /* or a map of unknown keys would be an effect's name */
    return sr_bind(sr_cue_keys, &(sr_cue){0}, (sr_scoped){keys, cue->from.scope}, "a cue", "cue", self->error);
}

static bool follow_music(trigger_reader *self, sr_scoped from)
{
    if (self->document->origin.parent)
        return sr_fail(self->error, SR_BAD_INPUT, from.node->where,
                       "only the top scene's cues can follow the music; extend this scene instead of cueing it");
    if (!self->scope.arena)
        open_scope(self);
    triggered_cue cue = {from};
    sr_beats moments = {0};
    if (!compile_cue(self, &cue) || !find_moments(self, &cue, &moments) || !check_rest(self, &cue))
        return false;
    for (size_t i = 0; i < moments.count && moments.items[i].seconds < cue.song->end; i++)
        if ((cue.on != SR_CUE_ON_BAR || moments.items[i].in_bar == 0) && !fire(self, &cue, moments.items[i], i))
            return false;
    return true;
}

static int by_time(const void *first, const void *second)
{
    const shot *a = first, *b = second;
    return a->seconds != b->seconds ? SR_COMPARE(a->seconds, b->seconds) : SR_COMPARE(a->place, b->place);
}

bool sr_triggers_inline(sr_loader *loader, sr_document *document, sr_error *error)
{
    sr_items *list = &document->cue_list;
    trigger_reader self = {loader, document, .error = error};
    bool ok = true;
    /* Neighbours in the list are merged in order of time, which is how a sheet has them. */
    for (size_t i = 0; ok && i < list->count;) {
        const size_t first = self.shots.count;
        for (; ok && i < list->count && sr_node_get(list->sources[i].node, "on"); i++)
            ok = follow_music(&self, list->sources[i]);
        if (self.shots.count > first)
            qsort(self.shots.items + first, self.shots.count - first, sizeof(shot), by_time);
        if (i < list->count)
            SR_PUSH(self.shots, (shot){.cue = list->sources[i++]});
    }
    list->count = self.shots.count;
    list->sources = sr_arena_alloc(loader->arena, list->count, sizeof *list->sources);
    for (size_t i = 0; i < list->count; i++)
        list->sources[i] = self.shots.items[i].cue;
    free(self.shots.items);
    return ok;
}
