#include "load/cues/sheet_rows.h"

#include "base/text.h"
#include "import/cue_sheet.h"
#include "load/cues/expand.h"
#include "scene/compile.h"
#include "scene/yaml.h"

#include <stdlib.h>

static const char *const kept_keys[] = {"music", "duration", "seed", "size", "fps", "sound_delay", "adjust", NULL};
/* What the rows and the settings stand for. */
static const char *const spent_keys[] = {"sparkreel", "description", "extends", "params", "locals",
                                         "cues",      "positions",   "$schema", NULL};

typedef struct {
    double seconds;
    size_t place;
    sr_node *cells;
} timed_row;

typedef SR_ARRAY(timed_row) timed_rows;

static bool reads_param(sr_arena *arena, const char *text, const sr_scope *scope)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    for (size_t length = 0; *text; text += length ? length : 1) {
        length = strspn(text, letters);
        if (length && sr_find_param(scope, sr_arena_copy(arena, text, length)))
            return true;
    }
    return false;
}

/* A copy that needs none of the scene's params, since a sheet has none. */
static sr_node *without_params(sr_arena *arena, sr_scoped from, sr_error *error)
{
    if (!sr_resolve(&from, error))
        return NULL;
    const sr_node *node = sr_node_as_taken(from.node);
    if (node->kind == SR_SCALAR && (node != from.node || !reads_param(arena, node->text, from.scope)))
        return sr_node_copy(arena, node);
    sr_node *copy = sr_node_new(arena, node->kind, node->where);
    if (node->kind == SR_SCALAR) {
        double number = 0;
        const sr_param *param = sr_find_param(from.scope, node->text);
        if (param)
            return without_params(arena, param->value, error);
        if (!sr_compile_real(&(sr_key){"params"}, from, &number, &(sr_error){0}))
            return sr_fail_null(error, SR_BAD_INPUT, node->where,
                                "a cue sheet cannot hold \"%.60s\", which reads the scene's params", node->text);
        copy->text = sr_arena_printf(arena, "%.12g", number);
    }
    for (size_t i = 0; i < node->count; i++) {
        sr_node *item = without_params(arena, (sr_scoped){node->items[i], from.scope}, error);
        if (!item)
            return NULL;
        sr_node_add(arena, copy, node->items[i]->key, item);
    }
    return copy;
}

static bool add_value(sr_arena *arena, sr_node *map, const char *key, sr_scoped from, sr_error *error)
{
    sr_node *value = without_params(arena, from, error);
    return value && sr_node_add(arena, map, key, value);
}

static void add_rounded(sr_arena *arena, sr_node *cells, const char *heading, double number)
{
    sr_node_add_numbers(arena, cells, heading, &(double){round(number * 1000) / 1000}, 1);
}

static const char *key_without_column(const sr_cue *cue, sr_vec rotation)
{
    return rotation.x != 0 || rotation.y != 0        ? "rotation about x or y"
           : !sr_value_is(&cue->scale, 1)            ? "scale"
           : !sr_value_is(&cue->time_scale.value, 1) ? "time_scale"
           : cue->seeded                             ? "seed"
           : cue->layer                              ? "layer"
           : cue->texture.node                       ? "texture"
           : cue->phrase && cue->duration > 0        ? "duration, which it ignores for a shell"
                                                     : NULL;
}

static bool add_row(sr_arena *arena, timed_rows *rows, const sr_cue *cue, sr_instant instant, sr_error *error)
{
    const sr_vec position = sr_eval_at(&cue->position, instant), rotation = sr_eval_at(&cue->rotation, instant);
    const char *lost = key_without_column(cue, rotation);
    if (lost)
        return sr_fail(error, SR_BAD_INPUT, cue->where, "a cue sheet cannot hold this cue's %s", lost);
    sr_node *cells = sr_node_new(arena, SR_MAP, cue->where);
    const double seconds = round((instant.seconds + cue->lead) * 1000) / 1000;
    SR_PUSH(*rows, (timed_row){seconds, rows->count, cells});
    add_rounded(arena, cells, cue->timed_by_burst ? "burst time" : "time", seconds);
    const sr_node *name = cue->phrase ? cue->shell.node : cue->effect.node;
    sr_node_add(arena, cells, cue->phrase ? "shell" : "effect", sr_node_copy(arena, sr_node_as_taken(name)));
    add_rounded(arena, cells, "x", position.x);
    add_rounded(arena, cells, "y", position.y);
    add_rounded(arena, cells, "z", position.z);
    add_rounded(arena, cells, "angle", -rotation.z);
    if (cue->duration > 0)
        sr_node_add_numbers(arena, cells, "duration", &cue->duration, 1);
    return sr_node_is_empty(cue->given_set.node) || add_value(arena, cells, "params", cue->given_set, error);
}

static bool list_rows(const sr_scene *scene, sr_arena *arena, timed_rows *rows, sr_error *error)
{
    const sr_document *top = scene->top;
    const double end = sr_clock_read(&top->clock, sr_frame_seconds(&scene->facts, scene->facts.frames));
    for (const sr_cue *cue = top->cues; cue < top->cues + top->cue_count; cue++)
        for (int64_t index = 0; !cue->later_part && (cue->repeat < 0 || index < cue->repeat); index++) {
            double pace = 1;
            const sr_instant instant = sr_cue_instant(scene->instances.items, cue, index, &pace);
            if ((cue->repeat < 0 && instant.seconds >= end) || rows->count >= SR_MAX_INSTANCES)
                break;
            if (!add_row(arena, rows, cue, instant, error))
                return false;
        }
    return rows->count ||
           sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "\"%s\" has no cues to put in a cue sheet", scene->facts.name);
}

static int by_time(const void *first, const void *second)
{
    const timed_row *a = first, *b = second;
    return a->seconds != b->seconds ? SR_COMPARE(a->seconds, b->seconds) : SR_COMPARE(a->place, b->place);
}

static bool list_settings(const sr_scene *scene, sr_arena *arena, sr_node *settings, sr_error *error)
{
    const sr_scope *scope = &scene->top->scope;
    for (const char *const *key = kept_keys; *key; key++) {
        const sr_scoped from = {sr_node_get(scene->facts.tree, *key), scope};
        if (from.node && !add_value(arena, sr_node_add(arena, settings, NULL, sr_node_new(arena, SR_MAP, SR_NOWHERE)),
                                    *key, from, error))
            return false;
    }
    sr_node *framing = sr_node_new(arena, SR_MAP, SR_NOWHERE);
    for (const char *const *name = sr_show_framing; *name; name++) {
        const sr_param *param = sr_find_param(scope, *name);
        if (!param)
            return true; /* it does not play over `night`, so the sheet is framed to fit */
        if (!add_value(arena, framing, *name, param->value, error))
            return false;
    }
    return sr_node_add(arena, settings, NULL, framing) != NULL;
}

static bool is_among(const char *const *keys, const char *key)
{
    while (*keys && !sr_same_name(*keys, key))
        keys++;
    return *keys != NULL;
}

static const char *tell_of_left_out(const sr_scene *scene, sr_arena *arena)
{
    const sr_source_file file = sr_source_find(arena, "night", NULL);
    const sr_node *night = sr_yaml_read(arena, file.builtin->text, file.path, &(sr_error){0}),
                  *tree = scene->facts.tree;
    const char **keys = sr_arena_alloc(arena, tree->count + 1, sizeof *keys);
    size_t count = 0;
    for (size_t i = 0; i < tree->count; i++) {
        const char *key = tree->items[i]->key;
        if (!is_among(kept_keys, key) && !is_among(spent_keys, key) &&
            !sr_node_equal(tree->items[i], sr_node_get(night, key)))
            keys[count++] = key;
    }
    return count ? sr_arena_printf(arena, "a cue sheet plays over \"night\", and leaves out the scene's %s",
                                   sr_join_words(arena, keys, "\""))
                 : NULL;
}

sr_node *sr_scene_sheet(const sr_scene *scene, sr_arena *arena, const char **warning, sr_error *error)
{
    sr_node *sheet = sr_node_new(arena, SR_MAP, SR_NOWHERE);
    sr_node *settings = sr_node_add(arena, sheet, "settings", sr_node_new(arena, SR_LIST, SR_NOWHERE));
    sr_node *list = sr_node_add(arena, sheet, "rows", sr_node_new(arena, SR_LIST, SR_NOWHERE));
    timed_rows rows = {0};
    const bool ok = list_rows(scene, arena, &rows, error) && list_settings(scene, arena, settings, error);
    if (ok && rows.items)
        qsort(rows.items, rows.count, sizeof *rows.items, by_time);
    for (size_t i = 0; i < rows.count; i++)
        sr_node_add(arena, list, NULL, rows.items[i].cells);
    free(rows.items);
    *warning = tell_of_left_out(scene, arena);
    return ok ? sheet : NULL;
}
