#include "load/loaded.h"

#include "base/file_log.h"
#include "base/out_of_memory.h"
#include "load/variables.h"
#include "scene/edit.h"
#include "scene/yaml.h"

#include <stdlib.h>
#include <string.h>

/* Options that stand for keys are written into the tree, and are checked like any other value. */
static bool apply_options(sr_scene *scene, sr_node *root, const sr_scene_options *options, sr_error *error)
{
    sr_arena *arena = scene->arena;
    const sr_node *background = sr_node_get(root, "background");
    for (size_t i = 0; i < options->set_count; i++)
        if (!sr_tree_set(arena, root, options->sets[i], options->cells ? options->cells[i] : NULL, error))
            return false;
    scene->overruled_background = options->background ? sr_node_get(root, "background") : background;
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

static int compare_actors(const void *first, const void *second)
{
    const sr_actor *a = *(sr_actor *const *)first, *b = *(sr_actor *const *)second;
    if (a->look.layer != b->look.layer)
        return a->look.layer < b->look.layer ? -1 : 1;
    return (a->emitter.rank > b->emitter.rank) - (a->emitter.rank < b->emitter.rank);
}

/* File order, within layers. */
static void rank_actors(sr_scene *scene)
{
    const size_t count = scene->actors.count;
    for (size_t i = 0; i < count; i++)
        scene->actors.items[i]->emitter.rank = i;
    scene->draw_scene.look_count = count;
    if (count)
        qsort(scene->actors.items, count, sizeof(sr_actor *), compare_actors);
    scene->draw_scene.looks = sr_arena_alloc(scene->arena, count, sizeof(sr_look *));
    for (size_t i = 0; i < count; i++) {
        scene->actors.items[i]->emitter.rank = i;
        scene->draw_scene.looks[i] = &scene->actors.items[i]->look;
    }
}

static sr_source_file top_file(sr_arena *arena, const char *source, const sr_scene_options *options)
{
    if (options->text.data)
        return (sr_source_file){source, "", .text = &options->text};
    if (strcmp(source, "-") == 0)
        return (sr_source_file){"<stdin>", "", .standard_input = true};
    return sr_source_find(arena, source, source);
}

static bool load(sr_scene *scene, const char *source, const sr_scene_options *options, sr_error *error)
{
    const sr_source_file file = top_file(scene->arena, source, options);
    scene->library.texture = options->texture;
    sr_node *root = sr_document_read(scene, file, options->texture, SR_NOWHERE, error);
    if (!root || !apply_options(scene, root, options, error))
        return false;
    const sr_document *document = sr_document_load(scene, root, (sr_origin){file}, error);
    if (!document)
        return false;
    scene->top = document;
    scene->facts = (sr_scene_facts){.name = sr_source_name(scene->arena, source),
                                    .description = document->description,
                                    .seed = document->seed,
                                    .tree = root,
                                    .imported = scene->imported,
                                    .builtin = file.builtin != NULL,
                                    .params = document->scope.params,
                                    .param_count = document->scope.param_count - document->scope.local_count};
    scene->draw_scene.camera = document->camera;
    scene->draw_scene.camera.seed = sr_seed_hash(document->seed);
    scene->draw_scene.post = document->post;
    rank_actors(scene);
    sr_variables_list(scene);
    if (!scene->actors.count && !document->objects.count)
        SR_PUSH(scene->warnings, "the scene has no emitters");
    if (!sr_clip_settle(scene, options, error) || !sr_expectations_settle(scene, error) ||
        !sr_lights_rig(scene, error) ||
        !sr_world_build(scene, scene->draw_scene.transparent || scene->footage || options->background, error))
        return false;
    size_t warning_count = 0;
    const char *const *warnings = sr_store_warnings(scene->store, &warning_count);
    for (size_t i = 0; i < warning_count; i++)
        sr_scene_warn(scene, warnings[i]);
    scene->facts.warnings = scene->warnings.items;
    scene->facts.warning_count = scene->warnings.count;
    if (!options->unframed && !sr_fit_camera(scene, options->zoom, error))
        return false;
    scene->facts.fit.x = scene->draw_scene.camera.fit_centre.x;
    scene->facts.fit.y = scene->draw_scene.camera.fit_centre.y;
    scene->facts.fit.height = scene->draw_scene.camera.fit_height;
    return true;
}

typedef struct {
    sr_scene *scene;
    const char *source;
    const sr_scene_options *options;
    sr_error *error;
    const sr_file_log *log;
    bool loaded;
} scene_load;

static void load_logged(void *context)
{
    scene_load *self = context;
    sr_scene *scene = self->scene;
    scene->arena = sr_arena_new();
    scene->store = sr_store_new(scene->arena);
    self->log = sr_file_log_open(scene->arena);
    const bool loaded = load(scene, self->source, self->options, self->error);
    scene->facts.inputs = sr_file_log_found(self->log, &scene->facts.input_count);
    self->loaded = loaded;
}

sr_scene *sr_scene_load(const char *source, const sr_scene_options *options, sr_error *error)
{
    scene_load self = {sr_alloc(1, sizeof(sr_scene)), source, options, error};
    const bool had_memory = sr_try_memory(load_logged, &self);
    if (self.log)
        sr_file_log_close(self.log);
    if (!self.loaded)
        sr_scene_free(&self.scene);
    if (!had_memory)
        sr_out_of_memory();
    return self.scene;
}

void sr_scene_free(sr_scene **scene)
{
    sr_scene *self = *scene;
    if (!self)
        return;
    sr_library_release(&self->library);
    free(self->showings.items);
    free(self->instances.items);
    free(self->actors.items);
    free(self->textured.items);
    free(self->props.items);
    free(self->warnings.items);
    sr_arena_free(&self->arena);
    free(self);
    *scene = NULL;
}

const sr_scene_facts *sr_scene_describe(const sr_scene *scene)
{
    return &scene->facts;
}

const char *const *sr_scene_emitters(const sr_scene *scene, sr_arena *arena, size_t *count)
{
    SR_ARRAY(const char *) names = {0};
    for (size_t p = 0; p < scene->showings.count; p++) {
        const sr_effect_instance *showing = &scene->showings.items[p];
        for (size_t i = 0; i < showing->effect->emitter_count; i++)
            SR_PUSH(names, sr_arena_printf(arena, "%s%s", showing->name, showing->effect->emitters[i]->name));
    }
    sr_arena_adopt(arena, names.items, free);
    *count = names.count;
    return names.items;
}

sr_view sr_scene_view(const sr_scene *scene, double seconds)
{
    return sr_camera_view(&scene->draw_scene.camera, sr_scene_time(scene, seconds), scene->facts.width,
                          scene->facts.height);
}
