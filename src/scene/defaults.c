#include "scene/defaults.h"

#include "scene/bind.h"
#include "scene/yaml.h"

static bool says_default(sr_arena *arena, const sr_key *key, const sr_node *node)
{
    /* A module reads its raw keys by rules of its own, and a pixel default depends on the camera. */
    if (!key->preset || key->type == SR_RAW || key->pixel_preset || key->presence_counts)
        return false;
    sr_error ignored = {0};
    return sr_node_equal(node, sr_yaml_value(arena, key->preset, SR_NOWHERE, &ignored));
}

static void tidy_struct(sr_arena *arena, const sr_key *keys, const sr_key *more, sr_node *map)
{
    for (size_t i = map->kind == SR_MAP ? map->count : 0; i-- > 0;) {
        sr_node *entry = map->items[i];
        const sr_key *key = sr_find_key(keys, entry->key);
        key = key ? key : sr_find_key(more, entry->key);
        /* The last key stays, since `{}` would say less to its reader and save nothing. */
        if (key && map->count > 1 && says_default(arena, key, entry))
            sr_node_remove(map, entry);
        else if (key)
            sr_drop_defaults(arena, key, entry);
    }
}

static void tidy_item(sr_arena *arena, const sr_key *key, sr_node *item)
{
    if (!key->kinds) {
        tidy_struct(arena, key->keys, key->more, item);
        return;
    }
    for (size_t i = 0; item->kind == SR_MAP && i < item->count; i++) {
        const sr_kind *kind = sr_find_kind(key, item->items[i]->key);
        if (kind)
            tidy_struct(arena, kind->keys, key->keys, item->items[i]);
    }
}

void sr_drop_defaults(sr_arena *arena, const sr_key *key, sr_node *node)
{
    const bool lists = key->type == SR_ITEMS || key->type == SR_KINDS;
    if (key->type == SR_NAMED || (lists && node->kind == SR_LIST))
        for (size_t i = 0; i < node->count; i++)
            tidy_item(arena, key, node->items[i]);
    else if (lists || key->type == SR_GROUP || key->type == SR_KIND)
        tidy_item(arena, key, node);
}
