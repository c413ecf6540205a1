/* `{csv: FILE}` among a scene's cues. */
#include "load/cues/cue_list.h"

#include "import/import.h"

#include <stdlib.h>

typedef SR_ARRAY(sr_scoped) cue_nodes;

/* With keys beside it, the sheet is cued as a whole, like any other scene. */
static const sr_node *as_effect(sr_arena *arena, const sr_node *item, const sr_node *csv)
{
    sr_node *cue = sr_node_new(arena, SR_MAP, item->where);
    for (size_t i = 0; i < item->count; i++)
        sr_node_add(arena, cue, item->items[i] == csv ? "effect" : item->items[i]->key,
                    sr_arena_copy(arena, item->items[i], sizeof(sr_node)));
    return cue;
}

static bool inline_sheet(sr_loader *loader, sr_scoped item, cue_nodes *cues, sr_error *error)
{
    const sr_node *csv = sr_node_get(item.node, "csv");
    sr_scoped name = {csv, item.scope};
    if (!sr_resolve(&name, error))
        return false;
    if (!name.node->text[0])
        return sr_fail(error, SR_BAD_INPUT, name.node->where, "\"csv\" names a cue sheet, as in {csv: show.csv}");
    if (sr_node_get(item.node, "effect") || sr_node_get(item.node, "shell"))
        return sr_fail(error, SR_BAD_INPUT, csv->key_where, "a cue has one of \"effect\", \"shell\" and \"csv\"");
    const char *warning = NULL;
    const sr_node *rows = sr_import_cues(loader->arena, loader->store, name.node, sr_builtin_vocabulary,
                                         loader->positions, &warning, error);
    sr_loader_warn(loader, warning);
    if (!rows)
        return false;
    if (item.node->count > 1)
        SR_PUSH(*cues, (sr_scoped){as_effect(loader->arena, item.node, csv), item.scope});
    else
        for (size_t i = 0; i < rows->count; i++)
            SR_PUSH(*cues, (sr_scoped){rows->items[i], item.scope});
    return true;
}

/* A `position` that is none of the site's is left to be read as a value. */
static sr_scoped with_named_position(const sr_loader *loader, sr_scoped item)
{
    const sr_node *name = sr_node_get(item.node, "position");
    const sr_position *position =
        loader->positions && name && name->kind == SR_SCALAR && *name->text != '$' && item.scope == loader->top_scope
            ? sr_positions_find(loader->positions, name->text)
            : NULL;
    if (!position)
        return item;
    sr_node *cue = sr_node_copy(loader->arena, item.node);
    sr_node_remove(cue, sr_node_get(cue, "position"));
    sr_node_add_numbers(loader->arena, cue, "position", position->place, 3);
    return (sr_scoped){cue, item.scope};
}

bool sr_sheets_inline(sr_loader *loader, sr_items *list, sr_error *error)
{
    cue_nodes cues = {0};
    bool ok = true;
    /* Past the limit, the list is refused as it stands. */
    for (size_t i = 0; ok && i < list->count && cues.count <= SR_MAX_INSTANCES; i++)
        if (sr_node_get(list->sources[i].node, "csv"))
            ok = inline_sheet(loader, with_named_position(loader, list->sources[i]), &cues, error);
        else
            SR_PUSH(cues, with_named_position(loader, list->sources[i]));
    sr_arena_adopt(loader->arena, cues.items, free);
    list->sources = cues.items;
    list->count = cues.count;
    return ok;
}
