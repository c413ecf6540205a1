#include "render/loaded.h"

#include "scene/edit.h"
#include "scene/yaml.h"

#include <stdlib.h>
#include <string.h>

/* Options that stand for keys are written into the tree, and are checked like any other value. */
static bool apply_options(sr_arena *arena, sr_node *root, const sr_scene_options *options, sr_error *error)
{
    for (size_t i = 0; i < options->set_count; i++)
        if (!sr_tree_set(arena, root, options->sets[i], error))
            return false;
    const struct {
        const char *option, *text;
    } given[] = {{"--fps", options->fps},
                 {"--duration", options->duration},
                 {"--seed", options->seed},
                 {"--background", options->background},
                 {"--loop", options->loop ? "true" : NULL}};
    for (size_t i = 0; i < SR_COUNT(given); i++) {
        if (!given[i].text)
            continue;
        sr_node *value = sr_yaml_value(arena, given[i].text, (sr_where){given[i].option}, error);
        if (!value)
            return false;
        sr_node_put(arena, root, given[i].option + 2, value);
    }
    return true;
}

static const char *name_of(sr_arena *arena, const char *source)
{
    const char *slash = strrchr(source, '/'), *name = slash ? slash + 1 : source, *dot = strrchr(name, '.');
    if (strcmp(source, "-") == 0)
        return "scene";
    return sr_arena_copy(arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

static int compare_actors(const void *first, const void *second)
{
    const sr_actor *a = *(sr_actor *const *)first, *b = *(sr_actor *const *)second;
    if (a->look.layer != b->look.layer)
        return a->look.layer < b->look.layer ? -1 : 1;
    return (a->emitter.rank > b->emitter.rank) - (a->emitter.rank < b->emitter.rank);
}

/* Names stay in file order; ranks follow the layers. */
static void rank_actors(sr_scene *scene)
{
    const size_t count = scene->actors.count;
    const char **names = sr_arena_alloc(scene->arena, count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        names[i] = scene->actors.items[i]->emitter.name;
        scene->actors.items[i]->emitter.rank = i;
    }
    scene->facts.emitters = names;
    scene->facts.emitter_count = scene->scenery.look_count = count;
    if (count)
        qsort(scene->actors.items, count, sizeof(sr_actor *), compare_actors);
    scene->scenery.looks = sr_arena_alloc(scene->arena, count, sizeof(sr_look *));
    for (size_t i = 0; i < count; i++) {
        scene->actors.items[i]->emitter.rank = i;
        scene->scenery.looks[i] = &scene->actors.items[i]->look;
    }
}

static bool load(sr_scene *scene, const char *source, const sr_scene_options *options, sr_error *error)
{
    sr_node *root = sr_document_read(scene, source, options->texture, SR_NOWHERE, error);
    if (!root || !apply_options(scene->arena, root, options, error))
        return false;
    const sr_document *document = sr_document_load(scene, root, (sr_bound){0}, error);
    if (!document)
        return false;
    scene->facts = (sr_scene_facts){.name = name_of(scene->arena, source),
                                    .description = document->description,
                                    .seed = document->seed,
                                    .params = document->scope.params,
                                    .param_count = document->scope.param_count};
    const uint32_t seed = sr_hash((uint32_t)document->seed, (uint32_t)((uint64_t)document->seed >> 32));
    scene->scenery.camera = document->camera;
    scene->scenery.camera.seed = seed;
    scene->scenery.post = document->post;
    SR_PUSH(scene->performances, (sr_performance){&document->effect, seed, .pace = 1, .last_birth = INFINITY,
                                                  .rotation = SR_NO_ROTATION, .scale = 1});
    rank_actors(scene);
    if (!scene->actors.count)
        SR_PUSH(scene->warnings, "the scene has no emitters");
    scene->facts.warnings = scene->warnings.items;
    scene->facts.warning_count = scene->warnings.count;
    return sr_clip_settle(scene, document, options->size, error) && sr_fit_camera(scene, options->zoom, error);
}

sr_scene *sr_scene_load(const char *source, const sr_scene_options *options, sr_error *error)
{
    sr_scene *scene = sr_alloc(1, sizeof *scene);
    scene->arena = sr_arena_new();
    scene->store = sr_store_new(scene->arena);
    if (!load(scene, source, options, error))
        sr_scene_free(&scene);
    return scene;
}

void sr_scene_free(sr_scene **scene)
{
    sr_scene *self = *scene;
    if (!self)
        return;
    free(self->performances.items);
    free(self->actors.items);
    free(self->textured.items);
    free(self->warnings.items);
    sr_arena_free(&self->arena);
    free(self);
    *scene = NULL;
}

const sr_scene_facts *sr_scene_describe(const sr_scene *scene)
{
    return &scene->facts;
}
