/* One scene file: its top-level keys, and its emitters. */
#include "render/loaded.h"

#include "base/text.h"
#include "import/import.h"
#include "render/builtin.h"
#include "scene/yaml.h"
#include "sim/sim.h"
#include "sim/world/object.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { FORMAT_VERSION = 1, MOST_EMITTERS = 100 * 1000 };

static const sr_key drawn_keys[] = {
    {"draw", SR_GROUP, offsetof(sr_actor, look), .keys = sr_look_keys, .help = "how its particles are drawn"},
    {0},
};

static const char *const color_spaces[] = {"linear", "display", NULL};

#define FIELD(name) offsetof(sr_document, name)

const sr_key sr_scene_keys[] = {
    {"sparkreel", SR_INTEGER, FIELD(version), .preset = "1", .min = 1, .max = INFINITY,
     .help = "the scene's format version"},
    {"description", SR_TEXT, FIELD(description), .help = "one line about the scene"},
    {"size", SR_RAW, FIELD(size), .unit = "pixels", .preset = "1920x1080",
     .help = "the frame: WIDTHxHEIGHT, 720p, 1080p or 4k"},
    {"fps", SR_RAW, FIELD(fps), .preset = "30", .help = "frames a second: 30, 29.97 or 24000/1001"},
    {"duration", SR_RAW, FIELD(duration), .unit = "s", .preset = "5",
     .help = "the clip's length, rounded to whole frames. `auto` plays a finite effect to its end and an endless one "
             "for 5 s"},
    {"seed", SR_INTEGER, FIELD(seed), .preset = "0", .help = "another seed gives another take of the same scene"},
    {"tick_rate", SR_INTEGER, FIELD(tick_rate), .unit = "1/s", .preset = "60", .min = 1, .max = SR_MAX_TICK_RATE,
     .help = "simulation steps a second, whatever the fps"},
    {"params", SR_RAW, FIELD(params), .help = "named values for expressions, `$name` and --set"},
    {"background", SR_RAW, FIELD(background), .preset = "black", .help = "a colour, or `transparent`"},
    {"color_space", SR_CHOICE, FIELD(color_space), .choices = color_spaces, .preset = "linear",
     .help = "`linear` blends light, with headroom; `display` blends sRGB values and clamps, as game engines do"},
    {"camera", SR_GROUP, FIELD(camera), .keys = sr_camera_keys, .help = "the view; with none, the effect is framed"},
    {"post", SR_GROUP, FIELD(post), .keys = sr_post_keys, .help = "what is done to the finished picture"},
    {"objects", SR_NAMED, FIELD(effect.objects), .keys = sr_object_keys, .item_size = sizeof(sr_object),
     .help = "solid things for particles to hit"},
    {"emitters", SR_NAMED, FIELD(emitters), .keys = sr_emitter_keys, .more = drawn_keys,
     .help = "the sources of particles, drawn in file order"},
    {0},
};

static bool find_text(sr_scene *scene, const char *source, sr_where named_at, sr_bytes *text, sr_error *error)
{
    if (strcmp(source, "-") == 0)
        return sr_file_read(scene->arena, NULL, SR_MAX_SCENE_BYTES, named_at, text, error);
    struct stat status;
    const bool exists = stat(source, &status) == 0;
    /* A folder of frames is often named after the effect that fills it. */
    const sr_builtin *builtin = exists && !S_ISDIR(status.st_mode) ? NULL : sr_builtin_find(source);
    if (builtin) {
        *text = builtin->text;
        return true;
    }
    if (exists || strpbrk(source, "/."))
        return sr_file_read(scene->arena, source, SR_MAX_SCENE_BYTES, named_at, text, error);
    sr_suggestion suggestion = {.typed = source};
    for (const sr_builtin *other = sr_builtins; other->name; other++)
        sr_suggest(&suggestion, other->name);
    return sr_fail(error, SR_BAD_INPUT, named_at, "\"%s\" is neither a file nor a built-in effect%s", source,
                   suggestion.best ? sr_suggestion_hint(&suggestion) : "; \"sparkreel list\" names them");
}

sr_node *sr_document_read(sr_scene *scene, const char *source, const char *texture, sr_where named_at, sr_error *error)
{
    sr_bytes text = {0};
    if (!find_text(scene, source, named_at, &text, error))
        return NULL;
    size_t figures = 0, count = 0;
    while (sr_figures[figures])
        figures++;
    const char **shapes = sr_arena_alloc(scene->arena, figures + 1, sizeof *shapes);
    for (size_t i = 0; i < figures; i++)
        if (!((const sr_figure *)sr_figures[i])->textured)
            shapes[count++] = sr_figures[i]->name;
    const char *name = sr_arena_printf(scene->arena, "%s", strcmp(source, "-") == 0 ? "<stdin>" : source);
    return sr_import(scene->arena, text, name, &(sr_import_options){texture, shapes}, error);
}

/* Before anything else, since a later format may hold keys that this one would call mistakes. */
static bool check_version(const sr_node *root, const sr_scope *scope, sr_error *error)
{
    const sr_bound from = {sr_node_get(root, "sparkreel"), scope};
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
    sr_bound view = {sr_node_get(root, "camera"), scope};
    if (!sr_resolve(&view, error))
        return false;
    if (sr_node_get(view.node, "view"))
        view.node = sr_node_get(view.node, "view");
    if (!sr_resolve(&view, error))
        return false;
    scope->pixels = view.node && strcasecmp(view.node->text, "pixels") == 0;
    return true;
}

static bool load_actor(sr_scene *scene, sr_document *document, sr_bound from, sr_error *error)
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
    sr_bound draw = {sr_node_get(from.node, "draw"), from.scope};
    return sr_bind_joined(sr_emitter_keys, drawn_keys, actor, from, what, "", error) && sr_resolve(&draw, error) &&
           sr_look_prepare(&actor->look, draw, scene->scenery.linear, &scene->textured, error) &&
           sr_emitter_prepare(emitter, &document->effect, from, sr_keys_read(drawn_keys, actor), error);
}

sr_document *sr_document_load(sr_scene *scene, const sr_node *root, sr_bound set, sr_error *error)
{
    sr_document *document = sr_arena_alloc(scene->arena, 1, sizeof *document);
    sr_scope *scope = &document->scope;
    *scope = (sr_scope){scene->arena, scene->store};
    sr_bound camera = {sr_node_get(root, "camera"), scope};
    if (!check_version(root, scope, error) || !sr_scope_params(scope, sr_node_get(root, "params"), set, error) ||
        !notice_pixel_camera(root, scope, error) ||
        !sr_bind(sr_scene_keys, document, (sr_bound){root, scope}, NULL, "", error) || !sr_resolve(&camera, error))
        return NULL;
    sr_camera_prepare(&document->camera, camera.node);
    scene->scenery.linear = document->color_space == 0;

    sr_effect *effect = &document->effect;
    effect->emitters = sr_arena_alloc(scene->arena, document->emitters.count, sizeof(sr_emitter *));
    effect->tick_rate = (int)document->tick_rate;
    for (size_t i = 0; i < effect->objects.count; i++)
        if (!sr_object_prepare((sr_object *)effect->objects.items + i, effect->objects.sources[i], error))
            return NULL;
    for (size_t i = 0; i < document->emitters.count; i++)
        if (!load_actor(scene, document, document->emitters.sources[i], error))
            return NULL;
    return sr_effect_link(effect, error) ? document : NULL;
}
