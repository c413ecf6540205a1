#include "load/scene.h"

#include "base/file_log.h"
#include "base/out_of_memory.h"
#include "load/expectation.h"
#include "load/loader.h"
#include "load/variables.h"
#include "scene/edit.h"
#include "scene/param_cache.h"
#include "scene/yaml.h"
#include "sim/gas/gas.h"

#include <stdlib.h>

/* Options that stand for keys are written into the tree, and are checked like any other value. */
static bool apply_options(sr_loader *loader, sr_node *root, const sr_scene_options *options, sr_error *error)
{
    sr_arena *arena = loader->arena;
    const sr_node *background = sr_node_get(root, "background");
    if (options->behind)
        sr_mattes_add_option(arena, root, options->behind);
    for (size_t i = 0; i < options->set_count; i++)
        if (!sr_tree_set(arena, root, options->sets[i], options->cells ? options->cells[i] : NULL, error))
            return false;
    loader->overruled_background = options->background ? sr_node_get(root, "background") : background;
    if (options->over && options->background && strcasecmp(options->background, "transparent") != 0)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "--over makes the clip transparent; leave out --background");
    if (options->over) {
        loader->overruled_background = sr_yaml_value(arena, options->over, (sr_where){"--over"}, error);
        if (!loader->overruled_background)
            return false;
    }
    const struct {
        const char *option, *text;
    } given[] = {{"--fps", options->fps},
                 {"--duration", options->duration},
                 {"--seed", options->seed},
                 {"--background", options->over ? "transparent" : options->background},
                 {"--loop", options->loop ? "true" : NULL}};
    for (size_t i = 0; i < SR_COUNT(given); i++) {
        if (!given[i].text)
            continue;
        sr_node *value = sr_yaml_value(arena, given[i].text, (sr_where){given[i].option}, error);
        if (!value)
            return false;
        sr_node_put(arena, root, given[i].option + 2, value);
    }
    loader->grid = options->grid;
    if (options->grid.columns)
        sr_grid_apply(loader, root);
    if (options->fill)
        sr_node_put(arena, root, "background_fill", sr_node_scalar(arena, "true", (sr_where){"--fill"}));
    return sr_refuse_unknown_set(arena, root, error) && sr_adjustment_write(arena, root, &options->adjust, error);
}

typedef struct {
    const sr_drawn_emitter *drawn;
    size_t *rank; /* in its effect's list */
} rank_entry;

static int compare_layers(const void *first, const void *second)
{
    const rank_entry *a = first, *b = second;
    const int order = SR_COMPARE(a->drawn->look.layer, b->drawn->look.layer);
    return order ? order : SR_COMPARE(*a->rank, *b->rank);
}

/* Brings those that are sorted together to the place of the first in their layer. */
static void gather_sorted(rank_entry *all, size_t count)
{
    rank_entry *others = sr_alloc(count, sizeof *others);
    for (size_t first = 0, past = 0; first < count; first = past) {
        const sr_look *look = &all[first].drawn->look;
        size_t sorted = first, other = 0;
        for (past = first + 1;
             sr_look_sorts_with_others(look) && past < count && all[past].drawn->look.layer == look->layer; past++)
            if (sr_look_sorts_with_others(&all[past].drawn->look))
                all[++sorted] = all[past];
            else
                others[other++] = all[past];
        memcpy(all + sorted + 1, others, other * sizeof *others);
    }
    free(others);
}

/* File order, within layers. */
static void rank_emitters(const sr_loader *loader)
{
    sr_scene *scene = loader->scene;
    sr_draw_scene *draw_scene = &scene->draw_scene;
    const size_t count = draw_scene->look_count = scene->emitter_count;
    scene->emitters = sr_arena_alloc(scene->arena, count, sizeof(sr_emitter *));
    draw_scene->looks = sr_arena_alloc(scene->arena, count, sizeof(sr_look *));
    draw_scene->rig.emissions = sr_arena_alloc(scene->arena, count, sizeof(sr_emission *));
    rank_entry *all = sr_alloc(count, sizeof *all);
    for (size_t e = 0, rank = 0; e < loader->effects.count; e++) {
        const sr_effect *effect = loader->effects.items[e];
        for (size_t i = 0; i < effect->emitter_count; i++, rank++) {
            effect->ranks[i] = rank;
            all[rank] = (rank_entry){(const sr_drawn_emitter *)effect->emitters[i], &effect->ranks[i]};
        }
    }
    qsort(all, count, sizeof *all, compare_layers);
    if (draw_scene->rig.shadowed)
        gather_sorted(all, count);
    for (size_t i = 0; i < count; i++) {
        *all[i].rank = i;
        scene->emitters[i] = &all[i].drawn->emitter;
        draw_scene->looks[i] = &all[i].drawn->look;
        draw_scene->rig.emissions[i] = &all[i].drawn->emission;
    }
    free(all);
}

static sr_source_file top_file(sr_arena *arena, const char *source, const sr_scene_options *options)
{
    if (options->text.data)
        return (sr_source_file){source, "", .text = &options->text};
    if (strcmp(source, "-") == 0)
        return (sr_source_file){"<stdin>", "", .standard_input = true};
    return sr_source_find(arena, source, source);
}

/* Unlike other keys, this one is needed before there is a tree to set it in. */
static bool read_positions(sr_loader *loader, const sr_scene_options *options, sr_error *error)
{
    const char *path = options->positions, *start = "positions=";
    for (size_t i = 0; i < options->set_count && !options->positions; i++)
        if (strncasecmp(options->sets[i], start, strlen(start)) == 0)
            path = options->sets[i] + strlen(start);
    return !path ||
           sr_source_read_positions(loader, sr_node_scalar(loader->arena, path, (sr_where){"--positions"}), error);
}

static bool load(sr_loader *loader, const char *source, const sr_scene_options *options, sr_error *error)
{
    sr_scene *scene = loader->scene;
    scene->cache = sr_arena_text(scene->arena, options->cache);
    const sr_source_file file = top_file(scene->arena, source, options);
    if (!read_positions(loader, options, error))
        return false;
    sr_node *root = sr_source_read(loader, file, options->texture, SR_NOWHERE, error);
    if (!root || !apply_options(loader, root, options, error))
        return false;
    const sr_document *top = scene->top = sr_document_load(loader, root, (sr_origin){file}, error);
    if (!top)
        return false;
    scene->facts = (sr_scene_facts){.name = sr_source_name(scene->arena, source),
                                    .description = top->description,
                                    .seed = top->seed,
                                    .tree = root,
                                    .imported = scene->facts.imported,
                                    .builtin = file.builtin != NULL,
                                    .params = top->scope.params,
                                    .param_count = top->scope.param_count - top->scope.local_count};
    sr_adjustment_set_clock(scene);
    scene->positions = loader->positions;
    scene->loop = top->loop;
    scene->sound_delay = top->sound_delay;
    scene->in_pixels = top->units == SR_PIXELS;
    scene->draw_scene.camera = top->camera;
    scene->draw_scene.camera.seed = sr_seed_hash(top->seed);
    scene->draw_scene.post = top->post;
    rank_emitters(loader);
    sr_variables_list(scene);
    if (!scene->emitter_count && !top->objects.count)
        sr_loader_warn(loader, "the scene has no emitters");
    if (!sr_clip_resolve(loader, options->size, options->within, options->latest, error) ||
        !sr_mattes_open(loader, error) || !sr_expectations_read(scene, &top->expect, error) ||
        !sr_world_build(loader, scene->draw_scene.transparent || scene->footage || options->background, error))
        return false;
    sr_adjustment_set_units(loader);
    size_t count = 0;
    const char *const *warnings = sr_store_warnings(loader->store, &count);
    for (size_t i = 0; i < count; i++)
        sr_loader_warn(loader, warnings[i]);
    scene->facts.warning_count = loader->warnings.count;
    scene->facts.warnings =
        sr_arena_copy(scene->arena, loader->warnings.items, loader->warnings.count * sizeof(char *));
    if (!options->unframed && !sr_fit_camera(loader, options->zoom, error))
        return false;
    scene->facts.fit.x = scene->draw_scene.camera.fit_centre.x;
    scene->facts.fit.y = scene->draw_scene.camera.fit_centre.y;
    scene->facts.fit.height = scene->draw_scene.camera.fit_height;
    return true;
}

typedef struct {
    sr_loader loader;
    const char *source;
    const sr_scene_options *options;
    sr_error *error;
    const sr_file_log *log;
    bool loaded;
} scene_load;

static void load_logged(void *context)
{
    scene_load *self = context;
    sr_loader *loader = &self->loader;
    sr_scene *scene = loader->scene;
    loader->arena = scene->arena = sr_arena_new();
    loader->store = sr_store_new(scene->arena);
    loader->empty_scope = sr_arena_copy(scene->arena, &(sr_scope){scene->arena, loader->store}, sizeof(sr_scope));
    loader->cache = sr_arena_copy(scene->arena, &(sr_param_cache){scene->arena}, sizeof(sr_param_cache));
    loader->scratch = sr_arena_new();
    self->log = sr_file_log_open(scene->arena);
    const bool loaded = load(loader, self->source, self->options, self->error);
    scene->facts.inputs = sr_file_log_found(self->log, &scene->facts.input_count);
    self->loaded = loaded;
}

sr_scene *sr_scene_load(const char *source, const sr_scene_options *options, sr_error *error)
{
    sr_scene *scene = sr_alloc(1, sizeof *scene);
    scene_load self = {{scene, .texture = options->texture}, source, options, error};
    const bool had_memory = sr_try_memory(load_logged, &self);
    if (self.log)
        sr_file_log_close(self.log);
    sr_loader_release(&self.loader);
    if (!self.loaded)
        sr_scene_free(&scene);
    if (!had_memory)
        sr_out_of_memory();
    return scene;
}

void sr_scene_free(sr_scene **scene)
{
    sr_scene *self = *scene;
    if (!self)
        return;
    free(self->instances.items);
    free(self->simulated.items);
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
    for (size_t p = 0; p < scene->instances.count; p++) {
        const sr_effect_instance *instance = &scene->instances.items[p];
        for (size_t i = 0; i < instance->effect->emitter_count; i++)
            SR_PUSH(names, sr_arena_printf(arena, "%s%s", instance->name, instance->effect->emitters[i]->name));
    }
    sr_arena_adopt(arena, names.items, free);
    *count = names.count;
    return names.items;
}

const sr_gas_facts *sr_scene_gases(const sr_scene *scene, sr_arena *arena, size_t *count)
{
    SR_ARRAY(sr_gas_facts) gases = {0};
    for (size_t p = 0; p < scene->instances.count; p++) {
        const sr_effect_instance *instance = &scene->instances.items[p];
        for (size_t i = 0; i < instance->effect->gas_count; i++) {
            const sr_gas *gas = instance->effect->gases[i];
            const sr_fluid_shape shape = sr_gas_grid_of(gas, false).shape;
            SR_PUSH(gases, (sr_gas_facts){
                               sr_arena_printf(arena, "%s%s", instance->name, gas->name),
                               {(int)sr_round(shape.size.x), (int)sr_round(shape.size.y), (int)sr_round(shape.size.z)},
                               shape.detail,
                               sr_fluid_most_bytes(shape)});
        }
    }
    sr_arena_adopt(arena, gases.items, free);
    *count = gases.count;
    return gases.items;
}
