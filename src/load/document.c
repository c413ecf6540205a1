/* One scene file: its top-level keys, and its emitters. */
#include "load/loaded.h"

#include "sim/event/event.h"
#include "sim/sim.h"
#include "sim/world/object.h"

#include <string.h>
#include <strings.h>

enum { FORMAT_VERSION = 1, MOST_EMITTERS = 250 * 1000 };

static const sr_key drawn_keys[] = {
    {"draw", SR_GROUP, offsetof(sr_actor, look), .keys = sr_look_keys, .help = "how its particles are drawn"},
    {"light", SR_GROUP, offsetof(sr_actor, emission), .keys = sr_emission_keys,
     .help = "the light that its particles cast on objects and on lit particles"},
    {0},
};

static const char *const color_spaces[] = {"linear", "display", NULL};
static const char *const units[] = {[SR_METRES] = "metres", [SR_PIXELS] = "pixels", NULL};

#define FIELD(name) offsetof(sr_document, name)

const sr_key sr_scene_keys[] = {
    {"sparkreel", SR_INTEGER, FIELD(version), .preset = "1", .min = 1, .max = INFINITY,
     .help = "the scene's format version"},
    {"description", SR_TEXT, FIELD(description), .help = "one line about the scene"},
    {"extends", SR_TEXT, FIELD(extends),
     .help = "a scene file or a built-in effect, which this one changes and adds to"},
    {"size", SR_RAW, FIELD(size), .unit = "pixels", .preset = "1920x1080",
     .help = "the frame: WIDTHxHEIGHT, 720p, 1080p or 4k"},
    {"fps", SR_RAW, FIELD(fps), .preset = "30", .help = "frames a second: 30, 29.97 or 24000/1001"},
    {"duration", SR_RAW, FIELD(duration), .unit = "s", .preset = "5",
     .help = "the clip's length, rounded to whole frames. `auto` plays a finite effect to its end and an endless one "
             "for 5 s, and covers any music"},
    {"loop", SR_FLAG, FIELD(loop), .preset = "false", .help = "the clip repeats with no seam"},
    {"prewarm", SR_REAL, FIELD(prewarm), .unit = "s", .preset = "0", .max = SR_MAX_SECONDS,
     .help = "what the scene's clock reads at the first frame"},
    {"time_scale", SR_NUMBER, FIELD(time_scale.value), SR_OVER_TIME, .preset = "1", .max = 1000,
     .help = "how fast the scene's clock runs; 0 freezes it. Here alone, t is the clip's time"},
    {"breaks_at", SR_REAL, FIELD(breaks_at), .unit = "s", .max = SR_MAX_SECONDS,
     .help = "marks the scene as a firework shell that breaks then: `burst_at` aligns to it and `info` lists it"},
    {"seed", SR_INTEGER, FIELD(seed), .preset = "0", .help = "another seed gives another take of the same scene"},
    {"tick_rate", SR_INTEGER, FIELD(tick_rate), .unit = "1/s", .preset = "60", .min = 1, .max = SR_MAX_TICK_RATE,
     .help = "simulation steps a second, whatever the fps"},
    {"params", SR_RAW, FIELD(params), .help = "named values for expressions, `$name` and --set"},
    {"locals", SR_RAW, FIELD(locals), .help = "named values like params, but not listed, and not set from outside"},
    {"background", SR_RAW, FIELD(background), .preset = "black",
     .help = "a colour, `transparent`, or the file of an image or a movie"},
    {"color_space", SR_CHOICE, FIELD(color_space), .choices = color_spaces, .preset = "linear",
     .help = "`linear` blends light, with headroom; `display` blends sRGB values and clamps, as game engines do"},
    {"units", SR_CHOICE, FIELD(units), .choices = units, .preset = "metres", .pixel_preset = "pixels",
     .help = "what its lengths are in. Where a cue joins the two, 100 pixels make a metre"},
    {"camera", SR_GROUP, FIELD(camera), .keys = sr_camera_keys, .help = "the view; with none, the effect is framed"},
    {"post", SR_GROUP, FIELD(post), .keys = sr_post_keys, .help = "what is done to the finished picture"},
    {"objects", SR_NAMED, FIELD(objects), .keys = sr_object_keys, .more = sr_prop_keys,
     .help = "solid things, which are drawn and which particles can hit"},
    {"music", SR_GROUP, FIELD(music), .keys = sr_music_keys,
     .help = "a sound file that plays under the clip. A cued scene's music is not played"},
    {"sky", SR_GROUP, FIELD(sky), .keys = sr_sky_keys,
     .help = "a gradient behind everything, in place of the background"},
    {"fog", SR_GROUP, FIELD(fog), .keys = sr_fog_keys, .help = "fades objects and particles with distance"},
    {"lights", SR_NAMED, FIELD(lights), .keys = sr_light_keys, .item_size = sizeof(sr_light),
     .help = "what shines on objects and lit particles; with none, a headlight does"},
    {"emitters", SR_NAMED, FIELD(emitters), .keys = sr_emitter_keys, .more = drawn_keys,
     .help = "the sources of particles, drawn in file order"},
    {"sound_delay", SR_FLAG, FIELD(sound_delay), .preset = "true",
     .help = "sounds reach the camera late, by their distance at 343 m/s"},
    {"cues", SR_ITEMS, FIELD(cue_list), .keys = sr_cue_keys, .help = "other scenes, placed in time and space"},
    {"expect", SR_KINDS, FIELD(expect), .kinds = sr_expectation_kinds, .keys = sr_expectation_keys,
     .item_size = sizeof(sr_expectation),
     .help = "what `check` asserts, beside its baseline. A cued scene's list is not tried"},
    {"$schema", SR_TEXT, FIELD(schema), .help = "tells a JSON editor where the schema is; sparkreel does not read it"},
    {0},
};

/* Before anything else, since a later format may hold keys that this one would call mistakes. */
static bool check_version(const sr_node *root, const sr_scope *scope, sr_error *error)
{
    const sr_scoped from = {sr_node_get(root, "sparkreel"), scope};
    int64_t version = 0;
    return sr_bind_key(&sr_scene_keys[0], &version, from, NULL, "", error) &&
           (version <= FORMAT_VERSION ||
            sr_fail(error, SR_BAD_INPUT, from.node->where,
                    "this scene is in format %lld, and this sparkreel reads up to %d; upgrade sparkreel",
                    (long long)version, FORMAT_VERSION));
}

/* The camera decides the defaults of other keys, so it is looked at ahead of them. */
static bool notice_pixel_camera(const sr_node *root, sr_scope *scope, sr_error *error)
{
    sr_scoped view = {sr_node_get(root, "camera"), scope};
    if (!sr_resolve(&view, error))
        return false;
    if (sr_node_get(view.node, "view"))
        view.node = sr_node_get(view.node, "view");
    if (!sr_resolve(&view, error))
        return false;
    scope->pixels = view.node && strcasecmp(view.node->text, "pixels") == 0;
    return true;
}

/* A loop changes how noise is compiled, so it too is looked at ahead of other keys. */
static bool notice_loop(const sr_node *root, sr_scope *scope, const sr_document *holder, sr_error *error)
{
    const sr_key key = {"loop", SR_FLAG};
    scope->loops = holder && holder->scope.loops;
    return holder || sr_bind_key(&key, &scope->loops, (sr_scoped){sr_node_get(root, "loop"), scope}, NULL, "", error);
}

/* Whatever uses one file shares its warning, which may be NULL. */
void sr_scene_warn(sr_scene *scene, const char *warning)
{
    for (size_t i = 0; warning && i < scene->warnings.count; i++)
        warning = strcmp(scene->warnings.items[i], warning) == 0 ? NULL : warning;
    if (warning)
        SR_PUSH(scene->warnings, warning);
}

static void warn_of_sounds(sr_scene *scene, const sr_emitter *emitter)
{
    const sr_event *events = emitter->events.items;
    for (size_t i = 0; i < emitter->events.count; i++)
        sr_scene_warn(scene, events[i].sound.recording ? events[i].sound.recording->warning : NULL);
}

static bool load_object(sr_scene *scene, sr_effect *effect, sr_scoped from, sr_error *error)
{
    if (effect->object_count >= SR_MAX_OBJECTS)
        return sr_fail(error, SR_BAD_INPUT, from.node->key_where, "the scene has more than the limit of %d objects",
                       SR_MAX_OBJECTS);
    sr_prop *prop = sr_arena_alloc(scene->arena, 1, sizeof *prop);
    effect->objects[effect->object_count++] = &prop->object;
    return sr_prop_load(prop, from, scene->draw_scene.linear, &scene->props, error);
}

static bool load_actor(sr_scene *scene, sr_document *document, sr_scoped from, sr_error *error)
{
    if (scene->actors.count >= MOST_EMITTERS)
        return sr_fail(error, SR_BAD_INPUT, from.node->key_where, "the scene has more than the limit of %d emitters",
                       MOST_EMITTERS);
    sr_actor *actor = sr_arena_alloc(scene->arena, 1, sizeof *actor);
    sr_emitter *emitter = &actor->emitter;
    emitter->name = from.node->key;
    emitter->where = from.node->key_where;
    SR_PUSH(scene->actors, actor);
    document->effect.emitters[document->effect.emitter_count++] = emitter;

    const char *what = sr_arena_printf(scene->arena, "emitter \"%s\"", emitter->name);
    if (!sr_emitter_declare(emitter, &from, error))
        return false;
    sr_scoped draw = {sr_node_get(from.node, "draw"), from.scope};
    if (!sr_bind_joined(sr_emitter_keys, drawn_keys, actor, from, what, "", error))
        return false;
    actor->look.layer += document->origin.layer;
    if (!sr_resolve(&draw, error) ||
        !sr_look_prepare(&actor->look, draw, scene->draw_scene.linear, &scene->textured, error))
        return false;
    if (actor->look.figure->trail_seconds)
        emitter->trail.seconds = actor->look.figure->trail_seconds(&actor->look);
    return sr_emitter_prepare(emitter, &document->effect, from,
                              sr_keys_read(drawn_keys, actor) | sr_lights_admit(scene, &actor->emission), error);
}

static void set_clock(sr_document *document, const sr_node *root)
{
    sr_exact *pace = &document->time_scale;
    sr_exact_settle(pace, (sr_scoped){root, &document->scope}, "time_scale");
    document->clock = (sr_clock){.pace = 1, .start = document->prewarm};
    if (pace->value.program || pace->constant == 0)
        document->clock.ramp = sr_ramp_new(document->scope.arena, &pace->value, sr_seed_hash(document->seed));
    else
        document->clock.pace = pace->constant;
}

static bool cues_come_first(const sr_node *root)
{
    const sr_node *cues = sr_node_get(root, "cues"), *emitters = sr_node_get(root, "emitters");
    for (size_t i = 0; i < root->count && root->items[i] != emitters; i++)
        if (root->items[i] == cues)
            return true;
    return false;
}

/* What depends on both its emitters and its cues. */
static void sum_up(sr_document *document, const sr_node *root)
{
    for (size_t i = 0; i < document->effect.emitter_count; i++)
        document->endless |= sr_emitter_births_end(document->effect.emitters[i]) == INFINITY;
    bool all_pixels = document->cue_count > 0;
    for (const sr_cue *cue = document->cues; cue < document->cues + document->cue_count; cue++) {
        document->endless |= cue->repeat < 0 || (cue->repeat > 0 && cue->duration == 0 && cue->document->endless);
        all_pixels = all_pixels && cue->document->units == SR_PIXELS;
    }
    /* With nothing of its own that has a size, a scene is measured as its cues are. */
    if (all_pixels && document->camera.kind == SR_VIEW_FIT && !document->emitters.count && !document->objects.count &&
        !sr_node_get(root, "units"))
        document->units = SR_PIXELS;
}

sr_document *sr_document_load(sr_scene *scene, const sr_node *root, sr_origin origin, sr_error *error)
{
    sr_document *document = sr_arena_alloc(scene->arena, 1, sizeof *document);
    document->origin = origin;
    document->breaks_at = -1;
    sr_scope *scope = &document->scope;
    *scope = (sr_scope){scene->arena, scene->store};
    sr_scoped camera = {sr_node_get(root, "camera"), scope};
    if (!check_version(root, scope, error) ||
        !sr_scope_params(scope, sr_node_get(root, "params"), sr_node_get(root, "locals"), origin.set, error) ||
        !notice_pixel_camera(root, scope, error) || !notice_loop(root, scope, origin.holder, error) ||
        !sr_bind(sr_scene_keys, document, (sr_scoped){root, scope}, NULL, "", error) || !sr_resolve(&camera, error))
        return NULL;
    sr_camera_prepare(&document->camera, camera.node);
    scope->ignores_profiles = document->color_space != 0;
    if (!origin.holder)
        scene->draw_scene.linear = document->color_space == 0;
    set_clock(document, root);
    const bool cues_first = cues_come_first(root);
    if ((!origin.holder && !sr_background_open(scene, document, root, error)) || !sr_clip_own_size(document, error) ||
        !sr_lights_load(scene, document, error) || (cues_first && !sr_cues_load(scene, document, error)))
        return NULL;

    sr_effect *effect = &document->effect;
    effect->emitters = sr_arena_alloc(scene->arena, document->emitters.count, sizeof(sr_emitter *));
    effect->tick_rate = (int)document->tick_rate;
    effect->objects = sr_arena_alloc(scene->arena, document->objects.count, sizeof(sr_object *));
    for (size_t i = 0; i < document->objects.count; i++)
        if (!load_object(scene, effect, document->objects.sources[i], error))
            return NULL;
    for (size_t i = 0; i < document->emitters.count; i++)
        if (!load_actor(scene, document, document->emitters.sources[i], error))
            return NULL;
    if (!sr_effect_link(effect, error) || (!cues_first && !sr_cues_load(scene, document, error)))
        return NULL;
    for (size_t i = 0; i < effect->emitter_count; i++)
        warn_of_sounds(scene, effect->emitters[i]);
    sum_up(document, root);
    return document;
}
