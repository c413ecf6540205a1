/* From a tree to a document. */

#include "draw/links/links.h"
#include "draw/volume/gas_look.h"
#include "load/cues/cue_list.h"
#include "load/emitter_cache.h"
#include "load/music.h"
#include "sim/emitter_keys.h"
#include "sim/event/event.h"

enum { FORMAT_VERSION = 1, MOST_EMITTERS = 250 * 1000 };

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
static bool notice_loop(const sr_node *root, sr_scope *scope, const sr_document *parent, sr_error *error)
{
    const sr_key key = {"loop", SR_FLAG};
    scope->loops = parent && parent->scope.loops;
    return parent || sr_bind_key(&key, &scope->loops, (sr_scoped){sr_node_get(root, "loop"), scope}, NULL, "", error);
}

static void warn_of_sounds(sr_loader *loader, const sr_emitter *emitter)
{
    const sr_event *events = emitter->events.items;
    for (size_t i = 0; i < emitter->events.count; i++)
        sr_loader_warn(loader, events[i].sound.recording ? events[i].sound.recording->warning : NULL);
}

static bool check_lights(sr_loader *loader, const sr_document *document, sr_error *error)
{
    for (size_t i = 0; i < document->lights.count; i++) {
        const sr_light *light = (const sr_light *)document->lights.items + i;
        if (!sr_light_check(light, document->lights.sources[i].node, error))
            return false;
        loader->scene->draw_scene.rig.shadowed |= light->shadow && light->on;
    }
    loader->scene->draw_scene.rig.lit |= document->lights.count > 0;
    return true;
}

/* Finishes an emitter's `light`, and gives what its particles must keep for it. */
static sr_inputs prepare_emission(sr_loader *loader, sr_emission *emission)
{
    if (!emission->intensity.width && (emission->color.width || emission->reach.width || emission->radius.width))
        emission->intensity = sr_constant_value(1);
    loader->scene->draw_scene.rig.lit |= sr_emits_light(emission);
    return sr_emits_light(emission) ? SR_READS_VECTOR(SR_IN_ORIGIN) : 0;
}

static bool load_object(sr_loader *loader, sr_effect *effect, sr_scoped from, sr_error *error)
{
    if (effect->object_count >= SR_MAX_OBJECTS)
        return sr_fail(error, SR_BAD_INPUT, from.node->key_where, "the scene has more than the limit of %d objects",
                       SR_MAX_OBJECTS);
    sr_prop *prop = sr_arena_alloc(loader->arena, 1, sizeof *prop);
    effect->objects[effect->object_count++] = &prop->object;
    return sr_prop_load(prop, from, loader->scene->draw_scene.linear, &loader->props, error);
}

static bool load_gas(sr_loader *loader, sr_effect *effect, sr_scoped from, sr_error *error)
{
    if (effect->gas_count >= SR_MAX_GASES)
        return sr_fail(error, SR_BAD_INPUT, from.node->key_where, "the scene has more than the limit of %d gases",
                       SR_MAX_GASES);
    sr_drawn_gas *drawn = sr_arena_alloc(loader->arena, 1, sizeof *drawn);
    if (!sr_bind_joined(sr_gas_keys, sr_drawn_gas_keys, drawn, from,
                        sr_arena_printf(loader->arena, "gas \"%s\"", from.node->key), "", error) ||
        !sr_gas_prepare(&drawn->gas, effect, from, error))
        return false;
    effect->gases[effect->gas_count++] = &drawn->gas;
    loader->scene->gas_count++;
    return true;
}

static bool load_emitter(sr_loader *loader, const sr_document *document, sr_scoped from, sr_drawn_emitter *drawn,
                         sr_error *error)
{
    sr_emitter *emitter = &drawn->emitter;
    emitter->name = from.node->key;
    emitter->where = from.node->key_where;
    const char *what = sr_arena_printf(loader->arena, "emitter \"%s\"", emitter->name);
    if (!sr_rules_declare(&emitter->rules, from, error))
        return false;
    from.scope = &emitter->rules.scope; /* in which its own variables have names */
    sr_scoped draw = {sr_node_get(from.node, "draw"), from.scope};
    if (!sr_bind_joined(sr_emitter_keys, sr_drawn_emitter_keys, drawn, from, what, "", error))
        return false;
    drawn->look.layer += document->origin.layer;
    if (!sr_resolve(&draw, error) ||
        !sr_look_prepare(&drawn->look, draw, loader->scene->draw_scene.linear, &loader->textured, error) ||
        !sr_links_prepare(&drawn->look, error))
        return false;
    if (drawn->look.figure->trail_seconds)
        emitter->trail.seconds = drawn->look.figure->trail_seconds(&drawn->look);
    return sr_emitter_prepare(emitter, &document->effect, from,
                              sr_keys_read(sr_drawn_emitter_keys, drawn) | prepare_emission(loader, &drawn->emission),
                              error);
}

static bool load_members(sr_loader *loader, sr_document *document, const sr_node *root, sr_error *error)
{
    sr_effect *effect = &document->effect;
    effect->tick_rate = (int)document->tick_rate;
    effect->objects = sr_arena_alloc(loader->arena, document->objects.count, sizeof(sr_object *));
    effect->gases = sr_arena_alloc(loader->arena, document->gases.count, sizeof(sr_gas *));
    effect->emitters = sr_arena_alloc(loader->arena, document->emitters.count, sizeof(sr_emitter *));
    for (size_t i = 0; i < document->objects.count; i++)
        if (!load_object(loader, effect, document->objects.sources[i], error))
            return false;
    for (size_t i = 0; i < document->gases.count; i++)
        if (!load_gas(loader, effect, document->gases.sources[i], error))
            return false;
    const size_t room = MOST_EMITTERS - loader->scene->emitter_count;
    if (document->emitters.count > room)
        return sr_fail(error, SR_BAD_INPUT, document->emitters.sources[room].node->key_where,
                       "the scene has more than the limit of %d emitters", MOST_EMITTERS);
    loader->scene->emitter_count += document->emitters.count;
    SR_PUSH(loader->effects, effect);
    if (!sr_emitters_load(loader, document, root, load_emitter, error))
        return false;
    for (size_t i = 0; i < effect->gas_count; i++)
        if (!effect->gases[i]->fed)
            sr_loader_warn(loader,
                           sr_arena_printf(loader->arena, "nothing feeds gas \"%1$s\"; give an emitter feed: %1$s",
                                           effect->gases[i]->name));
    return true;
}

static bool load_effect(sr_loader *loader, sr_document *document, const sr_node *root, sr_error *error)
{
    const sr_file_log *log = sr_file_log_open(loader->arena);
    const sr_music_source *music = loader->scene->music_source;
    const size_t requests = music->requests;
    const bool ok = load_members(loader, document, root, error);
    sr_file_log_close(log);
    if (ok && loader->scene->cache)
        document->effect.state_key =
            sr_state_key(loader, document, log, music->requests > requests ? music->analysis->hash : 0);
    return ok;
}

static void set_clock(sr_document *document, const sr_node *root)
{
    sr_exact *pace = &document->time_scale;
    sr_exact_resolve(pace, (sr_scoped){root, &document->scope}, "time_scale");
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

sr_document *sr_document_load(sr_loader *loader, const sr_node *root, sr_origin origin, sr_error *error)
{
    sr_document *document = sr_arena_alloc(loader->arena, 1, sizeof *document);
    document->origin = origin;
    document->breaks_at = -1;
    sr_scope *scope = &document->scope;
    *scope = (sr_scope){loader->arena, loader->store};
    if (!origin.parent) {
        loader->top_scope = scope;
        sr_music_attach(loader, root, origin.file.builtin != NULL);
    }
    scope->music = loader->scene->music_source;
    sr_scoped camera = {sr_node_get(root, "camera"), scope};
    if (!check_version(root, scope, error) ||
        !sr_scope_params(scope, sr_node_get(root, "params"), sr_node_get(root, "locals"), origin.set, error) ||
        !notice_pixel_camera(root, scope, error) || !notice_loop(root, scope, origin.parent, error) ||
        !sr_bind(sr_scene_keys, document, (sr_scoped){root, scope}, NULL, "", error) || !sr_resolve(&camera, error))
        return NULL;
    if (!sr_camera_prepare(&document->camera, camera, !origin.parent, error))
        return NULL;
    scope->ignores_profiles = document->color_space != 0;
    if (!origin.parent)
        loader->scene->draw_scene.linear = document->color_space == 0;
    set_clock(document, root);
    const bool cues_first = cues_come_first(root);
    if ((!origin.parent && !sr_background_open(loader, document, root, error)) || !sr_clip_read_size(document, error) ||
        !check_lights(loader, document, error) ||
        (cues_first && !sr_cues_load(loader, document, sr_document_load, error)))
        return NULL;

    const sr_effect *effect = &document->effect;
    if (!load_effect(loader, document, root, error) ||
        (!cues_first && !sr_cues_load(loader, document, sr_document_load, error)))
        return NULL;
    for (size_t i = 0; i < effect->emitter_count; i++)
        warn_of_sounds(loader, effect->emitters[i]);
    sum_up(document, root);
    return document;
}
