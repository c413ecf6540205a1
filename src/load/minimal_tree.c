#include "load/minimal_tree.h"

#include "load/loader.h"
#include "scene/bind.h"
#include "scene/defaults.h"

/* Undoes the merge that `extends` made. */
static void drop_inherited(sr_node *own, const sr_node *base, int levels)
{
    for (size_t i = own->count; i-- > 0;) {
        sr_node *item = own->items[i];
        const sr_node *old = sr_node_get(base, item->key);
        const int below = levels < 0 ? sr_merged_levels(item->key) : levels - 1;
        if (sr_node_equal(item, old))
            sr_node_remove(own, item);
        else if (old && old->kind == SR_MAP && item->kind == SR_MAP && below > 0)
            drop_inherited(item, old, below);
    }
}

static void move_entry(sr_arena *arena, sr_node *to, sr_node *from, const char *key)
{
    sr_node *entry = sr_node_get(from, key);
    if (entry) {
        sr_node_remove(from, entry);
        sr_node_put(arena, to, key, entry);
    }
}

sr_node *sr_scene_minimal_tree(const sr_scene *scene, sr_arena *arena)
{
    sr_node *rest = sr_node_copy(arena, scene->facts.tree);
    const sr_node *inherited = scene->facts.imported ? scene->inherited : NULL;
    if (inherited) {
        drop_inherited(rest, inherited, -1);
        /* Where it may replace an inherited value, a default says something. */
        for (size_t i = 0; i < rest->count; i++)
            if (!sr_node_get(inherited, rest->items[i]->key))
                sr_drop_defaults(arena, sr_find_key(sr_scene_keys, rest->items[i]->key), rest->items[i]);
    } else {
        sr_drop_defaults(arena, &(sr_key){.type = SR_GROUP, .keys = sr_scene_keys}, rest);
    }

    /* Settings go in the manual's order, ahead of the long parts, whose order is that of drawing. */
    sr_node *root = sr_node_new(arena, SR_MAP, rest->where);
    sr_node_add_numbers(arena, root, "sparkreel", &(double){(double)scene->top->version}, 1);
    for (const sr_key *key = sr_scene_keys; key->name; key++)
        if (key->type != SR_NAMED && key->type != SR_ITEMS && key->type != SR_KINDS && strcmp(key->name, "locals") != 0)
            move_entry(arena, root, rest, key->name);
    move_entry(arena, root, rest, "locals");
    while (rest->count)
        move_entry(arena, root, rest, rest->items[0]->key);
    return root;
}
