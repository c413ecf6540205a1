/* The key tables and the words of expressions, from which the page makes its inspector and its completion. */
#include "edit/routes.h"
#include "load/loader.h"
#include "scene/when_words.h"
#include "value/color.h"
#include "value/vocabulary.h"

#include <float.h>
#include <stdlib.h>

static const char *const type_names[] = {
    [SR_NUMBER] = "number", [SR_PAIR] = "pair",   [SR_VECTOR] = "vector",   [SR_EXTENT] = "extent",
    [SR_COLOR] = "color",   [SR_REAL] = "real",   [SR_INTEGER] = "integer", [SR_FLAG] = "flag",
    [SR_CHOICE] = "choice", [SR_TEXT] = "text",   [SR_IMAGE] = "image",     [SR_GROUP] = "group",
    [SR_ITEMS] = "items",   [SR_NAMED] = "named", [SR_KIND] = "kind",       [SR_KINDS] = "kinds",
    [SR_RAW] = "raw",
};

/* The page sees one table where a module joins two. */
typedef struct {
    const sr_key *keys, *more;
} joined_table;
typedef SR_ARRAY(joined_table) joined_tables;

/* Adds it to the list if it is new. */
static void add_table_index(json_t *row, joined_tables *tables, const sr_key *keys, const sr_key *more)
{
    if (!keys && !more)
        return;
    size_t index = 0;
    while (index < tables->count && (tables->items[index].keys != keys || tables->items[index].more != more))
        index++;
    if (index == tables->count)
        SR_PUSH(*tables, (joined_table){keys, more});
    sr_json_add(row, "keys", sr_json_count((int64_t)index));
}

static json_t *kinds_of(const sr_key *key, joined_tables *tables)
{
    json_t *kinds = sr_json_pack("[]");
    for (const sr_kind *const *kind = key->kinds; *kind; kind++) {
        json_t *row = sr_json_pack("{ss ss}", "name", (*kind)->name, "help", (*kind)->help);
        add_table_index(row, tables, (*kind)->keys, NULL);
        sr_json_add(kinds, NULL, row);
    }
    return kinds;
}

static json_t *row_of(const sr_key *key, bool top, joined_tables *tables)
{
    json_t *row =
        sr_json_pack("{ss ss ss ss* ss* ss* ss* ss*}", "name", key->name, "type", type_names[key->type], "help",
                     key->help ? key->help : "", "when", key->when == SR_AT_LOAD ? NULL : sr_whens[key->when].name,
                     "unit", key->unit, "preset", key->preset, "pixelPreset", key->pixel_preset, "refers", key->refers);
    if (key->required)
        sr_json_add(row, "required", json_true());
    if (top && sr_merged_levels(key->name))
        sr_json_add(row, "merges", json_true());
    const bool ranged = key->min != 0 || key->max != 0;
    if (ranged && key->min > -FLT_MAX)
        sr_json_add(row, "min", sr_json_rounded("%.15g", key->min));
    if (ranged && key->max < FLT_MAX)
        sr_json_add(row, "max", sr_json_rounded("%.15g", key->max));
    size_t choices = 0;
    while (key->choices && key->choices[choices])
        choices++;
    if (choices)
        sr_json_add(row, "choices", sr_json_texts(key->choices, choices));
    if (key->kinds)
        sr_json_add(row, "kinds", kinds_of(key, tables));
    add_table_index(row, tables, key->keys, key->more);
    return row;
}

static json_t *all_tables(void)
{
    json_t *all = sr_json_pack("[]");
    joined_tables tables = {0};
    SR_PUSH(tables, (joined_table){sr_scene_keys});
    for (size_t i = 0; i < tables.count; i++) {
        const sr_key *const parts[] = {tables.items[i].keys, tables.items[i].more};
        json_t *rows = sr_json_pack("[]");
        for (size_t part = 0; part < SR_COUNT(parts); part++)
            for (const sr_key *key = parts[part]; key && key->name; key++)
                sr_json_add(rows, NULL, row_of(key, i == 0, &tables));
        sr_json_add(all, NULL, rows);
    }
    free(tables.items);
    return all;
}

static void add_name(json_t *names, const char *name, const char *kind, const char *usage, const char *help)
{
    sr_json_add(names, NULL,
                sr_json_pack("{ss ss ss ss}", "name", name, "kind", kind, "usage", usage, "help", help ? help : ""));
}

static bool answer_keys(sr_request *request, sr_error *error)
{
    (void)error;
    sr_arena *arena = request->arena;
    json_t *names = sr_json_pack("[]"), *colors = sr_json_pack("{}"), *eases = sr_json_pack("[]");
    for (const sr_function *row = sr_functions; row->name; row++)
        add_name(names, row->name, "function", sr_arena_printf(arena, "%s(%s)", row->name, row->parameters), row->help);
    for (const sr_name *row = sr_builtin_names; row->name; row++)
        add_name(names, row->name, row->width || row->build ? "input" : "constant", row->name, row->help);
    for (const sr_named_color *row = sr_named_colors; row->name; row++)
        sr_json_add(colors, row->name, sr_json_text(sr_arena_printf(arena, "#%06x", row->rgb)));
    for (const sr_ease *row = sr_eases; row->name; row++)
        sr_json_add(eases, NULL, sr_json_text(row->name));
    request->json =
        sr_json_pack("{so so so so}", "tables", all_tables(), "names", names, "colors", colors, "eases", eases);
    return true;
}

static const sr_route routes[] = {{"keys", answer_keys}, {0}};

const sr_route_group sr_key_routes = {routes};
