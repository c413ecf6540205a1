#include "cli/batch/items.h"

#include "base/file_log.h"
#include "cli/batch/destinations.h"
#include "cli/batch/rows.h"
#include "cli/batch/vary.h"
#include "cli/command.h"
#include "cli/flipbook.h"
#include "media/protect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MOST_VARIANTS = 100 * 1000, OWN_NAMES = 3 };

typedef struct {
    sr_arena *arena;
    const sr_arguments *arguments;
    const sr_scene_facts *scene; /* before anything varies */
    const sr_node *params;
    sr_variants grid;
    sr_variant_rows rows;
    sr_texts patterns;
    size_t count;
    sr_error *error;
} batch_plan;

static sr_texts keys_in_names(const batch_plan *self)
{
    const sr_texts outputs = self->arguments->outputs;
    SR_ARRAY(const char *) keys = {0};
    for (size_t i = 0; i < outputs.count; i++)
        for (const char *rest = outputs.items[i], *key; (key = sr_name_next_key(self->arena, &rest));)
            SR_PUSH(keys, key);
    sr_arena_adopt(self->arena, keys.items, free);
    return (sr_texts){keys.items, keys.count};
}

static bool choose_patterns(batch_plan *self)
{
    const sr_arguments *arguments = self->arguments;
    self->patterns = arguments->outputs;
    for (size_t i = 0; i < self->patterns.count; i++)
        if (strstr(self->patterns.items[i], "}%d") || strstr(self->patterns.items[i], "%d{"))
            return sr_usage_error(self->error, "in \"%s\" a value would run into the frame number; put - between them",
                                  self->patterns.items[i]);
    if (self->patterns.count)
        return true;
    const char *stem = arguments->variants ? "output/{name}-{n}" : "output/{name}";
    for (size_t i = 0; i < arguments->varies.count; i++)
        stem = sr_arena_printf(self->arena, "%s-{%s}", stem, self->grid.axes[i].key);
    self->patterns = (sr_texts){sr_arena_alloc(self->arena, 1, sizeof(char *)), 1};
    self->patterns.items[0] = sr_arena_printf(self->arena, "%s.%s", stem,
                                              arguments->grid      ? "json"
                                              : arguments->at >= 0 ? "png"
                                                                   : "mp4");
    return true;
}

/* What a name may hold although it does not vary, or although this row leaves it empty. */
static size_t add_defaults(const batch_plan *self, size_t index, sr_name_value *settings, size_t count)
{
    for (size_t i = 0; self->params && i < self->params->count; i++)
        if (self->params->items[i]->kind == SR_SCALAR)
            settings[count++] = (sr_name_value){self->params->items[i]->key, self->params->items[i]->text};
    const int digits = snprintf(NULL, 0, "%zu", self->count);
    settings[count++] = (sr_name_value){"seed", sr_arena_printf(self->arena, "%" PRId64, self->scene->seed)};
    settings[count++] = (sr_name_value){"name", self->scene->name};
    settings[count++] = (sr_name_value){"n", sr_arena_printf(self->arena, "%0*zu", digits, index + 1)};
    for (size_t i = 0; i < self->rows.column_count; i++)
        if (self->rows.columns[i].key)
            settings[count++] = (sr_name_value){self->rows.columns[i].key, ""};
    return count;
}

static bool name_outputs(const batch_plan *self, sr_name_values settings, sr_arguments *own)
{
    own->outputs = (sr_texts){sr_arena_alloc(self->arena, self->patterns.count, sizeof(char *)), self->patterns.count};
    for (size_t i = 0; i < own->outputs.count; i++)
        if (!(own->outputs.items[i] = sr_name_fill(self->arena, self->patterns.items[i], settings, self->error)))
            return false;
    return !own->stats || (own->stats = sr_name_fill(self->arena, own->stats, settings, self->error));
}

static void apply(const batch_plan *self, sr_name_value setting, const char *cell, sr_scene_options *scene)
{
    /* As --size, so that a scene laid out in pixels is scaled and not cropped. */
    if (strcasecmp(setting.key, "size") == 0 && !sr_node_get(self->params, "size"))
        scene->size = setting.value;
    else
        sr_vary_set(self->arena, scene, setting.key, setting.value, cell);
}

static bool make_item(const batch_plan *self, size_t index, sr_batch_item *item)
{
    const sr_arguments *arguments = self->arguments;
    const sr_variant *point = &self->grid.items[index % self->grid.count];
    const sr_variant_row *row = &self->rows.items[index / self->grid.count];
    const size_t room =
        2 * self->rows.column_count + arguments->varies.count + (self->params ? self->params->count : 0) + OWN_NAMES;
    sr_name_value *settings = sr_arena_alloc(self->arena, room, sizeof *settings);
    size_t count = 0;
    *item = (sr_batch_item){*arguments, .label = point->label};
    item->arguments.variant = index;
    for (size_t i = 0; i < self->rows.column_count; i++) {
        if (!self->rows.columns[i].key || !*row->cells[i])
            continue;
        settings[count++] = (sr_name_value){self->rows.columns[i].key, row->cells[i]};
        if (!self->rows.columns[i].names_only)
            apply(self, settings[count - 1], sr_row_cell(row->typed, (int)i), &item->arguments.scene);
    }
    for (size_t i = 0; i < arguments->varies.count; i++) {
        settings[count] = (sr_name_value){self->grid.axes[i].key, point->values[i]};
        apply(self, settings[count++], NULL, &item->arguments.scene);
    }
    if (arguments->variants)
        item->label = sr_arena_printf(self->arena, "%s:%d%s%s", arguments->variants, row->typed->line,
                                      *point->label ? ", " : "", point->label);
    item->values = (sr_name_values){settings, count};
    return name_outputs(self, (sr_name_values){settings, add_defaults(self, index, settings, count)}, &item->arguments);
}

static bool check_columns(const batch_plan *self)
{
    const sr_variant_column *columns = self->rows.columns;
    for (size_t i = 0; i < self->rows.column_count; i++)
        for (size_t other = 0; columns[i].key && other < i + self->arguments->varies.count; other++) {
            const char *key = other < i ? columns[other].key : self->grid.axes[other - i].key;
            if (key && strcasecmp(key, columns[i].key) == 0)
                return sr_fail(self->error, SR_BAD_INPUT, (sr_where){self->arguments->variants},
                               "\"%s\" heads a column and %s; keep one", key,
                               other < i ? "then another" : "is given to --vary");
        }
    return true;
}

static bool only_fills_names(const batch_plan *self, const char *key)
{
    for (size_t i = 0; i < self->rows.column_count; i++)
        if (self->rows.columns[i].key == key)
            return self->rows.columns[i].names_only;
    return false;
}

/* Returns the length of its clip, or 0 if it does not load. */
static int64_t protect_inputs(const batch_plan *self, const sr_batch_item *item)
{
    sr_arena *scratch = sr_arena_new();
    sr_scene_options options = item->arguments.scene;
    options.unframed = true;
    const sr_file_log *log = sr_file_log_open(scratch);
    sr_scene *scene = sr_scene_load(item->arguments.operand, &options, &(sr_error){0});
    sr_file_log_close(log);
    for (size_t i = 0; i < log->files.count; i++)
        sr_protect_input(log->files.items[i].path, "a file that the scene reads in some variant");
    /* A fault in one cell must not cost the file that another names, which loading may not have reached. */
    for (size_t i = 0; !scene && i < item->values.count; i++)
        if (!only_fills_names(self, item->values.items[i].key))
            sr_protect_input(item->values.items[i].value, "a file that a variant names");
    const int64_t frames = scene ? sr_scene_describe(scene)->frames : 0;
    sr_scene_free(&scene);
    sr_arena_free(&scratch);
    return frames;
}

static sr_destinations destinations_of(const batch_plan *self, const sr_batch_item *batch, bool load)
{
    sr_destinations destinations = {0};
    for (const sr_batch_item *item = batch; item < batch + self->count; item++) {
        const sr_arguments *own = &item->arguments;
        const int64_t frames = load ? protect_inputs(self, item) : 0;
        const sr_job job = {.outputs = own->outputs.items,
                            .output_count = own->outputs.count,
                            .matte = own->matte,
                            .sheet = sr_flipbook_sheet(own, own->outputs.items, own->outputs.count),
                            .first_number = own->first_frame};
        sr_destinations_add_outputs(self->arena, &destinations, &job, frames ? frames : 1, item->label);
        if (own->stats && strcmp(own->stats, "-") != 0)
            SR_PUSH(destinations, (sr_destination){own->stats, 0, item->label});
    }
    sr_arena_adopt(self->arena, destinations.items, free);
    return destinations;
}

/* Only loading a variant tells which files it reads and how many frames it has. Neither matters if every destination is
 * a new file of a known name. */
static bool check_destinations(const batch_plan *self, const sr_batch_item *batch)
{
    if (self->arguments->variants)
        sr_protect_input(self->arguments->variants, "the sheet of variants");
    sr_destinations destinations = destinations_of(self, batch, false);
    if (!sr_destinations_check(self->arena, destinations.items, destinations.count, self->error))
        return false;
    bool load = self->arguments->shard != NULL;
    for (size_t i = 0; !load && i < destinations.count; i++)
        load =
            destinations.items[i].frames || access(sr_path_resolve(self->arena, destinations.items[i].path), F_OK) == 0;
    if (!load)
        return true;
    destinations = destinations_of(self, batch, true);
    return sr_destinations_check(self->arena, destinations.items, destinations.count, self->error);
}

static bool list(batch_plan *self, sr_batch_items *batch)
{
    const sr_arguments *arguments = self->arguments;
    if (!sr_vary_expand(self->arena, arguments->varies, &arguments->scene, MOST_VARIANTS, &self->grid, self->error) ||
        (arguments->variants &&
         !sr_rows_read(self->arena, arguments->variants, self->scene, keys_in_names(self), &self->rows, self->error)))
        return false;
    self->count = self->rows.count * self->grid.count;
    if (self->count > MOST_VARIANTS)
        return sr_usage_error(self->error, "%zu variants are more than the limit of %d", self->count, MOST_VARIANTS);
    if (!check_columns(self) || !choose_patterns(self))
        return false;
    sr_batch_item *made = sr_arena_alloc(self->arena, self->count, sizeof *made);
    for (size_t i = 0; i < self->count; i++)
        if (!make_item(self, i, &made[i]))
            return false;
    *batch = (sr_batch_items){made, self->count};
    return check_destinations(self, made);
}

bool sr_batch_items_list(sr_arena *arena, const sr_arguments *arguments, sr_batch_items *batch, sr_error *error)
{
    if (strcmp(arguments->operand, "-") == 0)
        return sr_usage_error(error, "variants read the scene several times, so it cannot come from standard input");
    /* A fault in the scene itself is told once, not once for each variant. */
    const sr_scene *scene = sr_command_scene(arena, arguments, error);
    if (!scene)
        return false;
    const sr_scene_facts *facts = sr_scene_describe(scene);
    static const sr_variant_row no_cells = {0};
    batch_plan self = {
        arena,         arguments, facts, sr_node_get(facts->tree, "params"), .rows = {.items = &no_cells, .count = 1},
        .error = error};
    return list(&self, batch);
}
