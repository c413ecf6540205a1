#include "scene/node.h"

#include "base/maths.h"

#include <string.h>

sr_node *sr_node_new(sr_arena *arena, sr_node_kind kind, sr_where where)
{
    sr_node *node = sr_arena_alloc(arena, 1, sizeof *node);
    *node = (sr_node){.kind = kind, .where = where, .key_where = where, .text = ""};
    return node;
}

sr_node *sr_node_scalar(sr_arena *arena, const char *text, sr_where where)
{
    sr_node *node = sr_node_new(arena, SR_SCALAR, where);
    node->text = sr_arena_copy(arena, text, strlen(text));
    return node;
}

sr_node *sr_node_add(sr_arena *arena, sr_node *parent, const char *key, sr_node *item)
{
    if (parent->count == parent->capacity) {
        parent->capacity = parent->count * 2 + 3;
        sr_node **items = (sr_node **)sr_arena_alloc(arena, parent->capacity, sizeof(sr_node *));
        for (size_t i = 0; i < parent->count; i++)
            items[i] = parent->items[i];
        parent->items = items;
    }
    item->key = key ? sr_arena_copy(arena, key, strlen(key)) : NULL;
    parent->items[parent->count++] = item;
    return item;
}

void sr_node_add_numbers(sr_arena *arena, sr_node *parent, const char *key, const double *numbers, size_t count)
{
    sr_node *item =
        sr_node_add(arena, parent, key, sr_node_new(arena, count == 1 ? SR_SCALAR : SR_LIST, parent->where));
    if (count == 1)
        item->text = sr_arena_printf(arena, "%.12g", *numbers + 0.0);
    for (size_t i = 0; count > 1 && i < count; i++)
        sr_node_add_numbers(arena, item, NULL, &numbers[i], 1);
}

static sr_node **slot_of(const sr_node *map, const char *key)
{
    sr_node **other_case = NULL;
    for (size_t i = 0; map && map->kind == SR_MAP && i < map->count; i++) {
        if (!sr_same_name(map->items[i]->key, key))
            continue;
        if (strcmp(map->items[i]->key, key) == 0)
            return &map->items[i];
        if (!other_case)
            other_case = &map->items[i];
    }
    return other_case;
}

sr_node *sr_node_put(sr_arena *arena, sr_node *map, const char *key, sr_node *item)
{
    sr_node **slot = slot_of(map, key);
    if (!slot)
        return sr_node_add(arena, map, key, item);
    item->key = (*slot)->key;
    *slot = item;
    return item;
}

sr_node *sr_node_get(const sr_node *map, const char *key)
{
    sr_node **slot = slot_of(map, key);
    return slot ? *slot : NULL;
}

void sr_node_remove(sr_node *parent, const sr_node *item)
{
    size_t kept = 0;
    for (size_t i = 0; i < parent->count; i++)
        if (parent->items[i] != item)
            parent->items[kept++] = parent->items[i];
    parent->count = kept;
}

sr_node *sr_node_copy(sr_arena *arena, const sr_node *node)
{
    sr_node *copy = sr_arena_copy(arena, node, sizeof *node);
    copy->count = copy->capacity = 0;
    for (size_t i = 0; i < node->count; i++)
        sr_node_add(arena, copy, node->items[i]->key, sr_node_copy(arena, node->items[i]));
    return copy;
}

int sr_node_compare(const sr_node *a, const sr_node *b)
{
    if (a->kind != b->kind || a->count != b->count)
        return a->kind != b->kind ? SR_COMPARE(a->kind, b->kind) : SR_COMPARE(a->count, b->count);
    int order = strcmp(a->text, b->text);
    order = order ? order : sr_compare_texts(a->base, b->base);
    for (size_t i = 0; !order && i < a->count; i++) {
        order = sr_compare_texts(a->items[i]->key, b->items[i]->key);
        order = order ? order : sr_node_compare(a->items[i], b->items[i]);
    }
    return order;
}

bool sr_node_equal(const sr_node *a, const sr_node *b)
{
    bool equal = a && b && a->kind == b->kind && a->count == b->count && strcmp(a->text, b->text) == 0;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = (a->kind != SR_MAP || strcmp(a->items[i]->key, b->items[i]->key) == 0) &&
                sr_node_equal(a->items[i], b->items[i]);
    return equal;
}

const char *sr_node_path(sr_arena *arena, const sr_node *scalar)
{
    return sr_path_beside(arena, scalar->base, scalar->text);
}
