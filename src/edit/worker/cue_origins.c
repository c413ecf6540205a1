#include "edit/worker/cue_origins.h"

static bool same_file(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

/* Loading replaces some cues by copies, which keep their place in the text, and a `csv` by its rows. */
static bool comes_from(sr_arena *arena, const sr_node *cue, sr_scoped item)
{
    sr_resolve(&item, &(sr_error){0});
    const sr_where a = cue->where, b = item.node->where;
    if (same_file(a.file, b.file))
        return a.line == b.line && a.column == b.column;
    sr_scoped sheet = {sr_node_get(item.node, "csv"), item.scope};
    return sheet.node && sr_resolve(&sheet, &(sr_error){0}) && same_file(a.file, sr_node_path(arena, sheet.node));
}

static bool makes_many(const sr_node *item)
{
    return sr_node_get(item, "on") || (sr_node_get(item, "csv") && item->count == 1);
}

/* Cues keep the list's order, but for neighbours that follow the music. An alias stands where its anchor does, so the
 * search starts from the item that is due. */
static int find_item(sr_arena *arena, const sr_node *cue, sr_scoped list, int last)
{
    const size_t count = list.node->count, due = last >= 0 && makes_many(list.node->items[last]) ? last : last + 1;
    for (size_t i = 0; i < count; i++) {
        const size_t index = (due + i) % count;
        if (comes_from(arena, cue, (sr_scoped){list.node->items[index], list.scope}))
            return (int)index;
    }
    return -1;
}

const int *sr_cue_indices(const sr_scene *scene, sr_arena *arena)
{
    const sr_document *top = scene->top;
    sr_scoped list = {sr_node_get(scene->facts.tree, "cues"), &top->scope};
    const bool own = list.node && same_file(list.node->where.file, top->origin.file.path);
    sr_resolve(&list, &(sr_error){0});
    int *indices = sr_arena_alloc(arena, top->cue_count, sizeof *indices), index = -1;
    int line = 0;
    for (size_t i = 0, source = 0; i < top->cue_count; i++) {
        const sr_node *cue = own && !top->cues[i].later_part ? top->cue_list.sources[source++].node : NULL;
        if (cue && scene->facts.imported) {
            /* A sheet's row has a cue for each of its devices. */
            index += cue->where.line != line;
            line = cue->where.line;
        } else if (cue) {
            index = list.node->kind == SR_LIST ? find_item(arena, cue, list, index) : 0;
        }
        indices[i] = index;
    }
    return indices;
}
