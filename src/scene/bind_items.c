/* Keys that hold lists of structs, named structs, and kinds. */
#include "scene/bind.h"

#include "scene/compile.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* ---- Lists and maps of one struct ---- */

static size_t count_items(const sr_node *node)
{
    return node->kind == SR_LIST ? node->count : !sr_node_is_empty(node);
}

/* One item may stand for a list of one. */
static bool get_item(sr_scoped list, size_t index, sr_scoped *item, sr_error *error)
{
    *item = (sr_scoped){list.node->kind == SR_LIST ? list.node->items[index] : list.node, list.scope};
    return sr_resolve(item, error);
}

static sr_items new_items(sr_arena *arena, size_t count, size_t item_size)
{
    return (sr_items){sr_arena_alloc(arena, count, item_size), count, sr_arena_alloc(arena, count, sizeof(sr_scoped))};
}

/* With no size, the key's module binds each source itself. */
static bool bind_item(const sr_key *key, const sr_items *items, size_t index, sr_binder binder)
{
    const sr_table table = {key->keys, (char *)items->items + index * key->item_size};
    return !key->item_size || sr_bind_struct(table, (sr_table){0}, items->sources[index], (sr_scoped){0}, binder);
}

bool sr_bind_items(const sr_key *key, sr_items *items, sr_scoped from, sr_binder binder)
{
    *items = new_items(from.scope->arena, count_items(from.node), key->item_size);
    sr_binder inner = sr_binder_inside(binder, key->name, from.node);
    for (size_t i = 0; i < items->count; i++) {
        if (!get_item(from, i, &items->sources[i], binder.error))
            return false;
        inner.where = items->sources[i].node->where;
        if (!bind_item(key, items, i, sr_binder_below(inner, sr_arena_printf(binder.scratch, "%zu", i))))
            return false;
    }
    return true;
}

bool sr_bind_named(const sr_key *key, sr_items *items, sr_scoped from, sr_binder binder)
{
    if (from.node->kind != SR_MAP && !sr_node_is_empty(from.node))
        return SR_REFUSE(binder, from.node->where, "%s is a map that gives each one a name, as in {first: {...}}",
                         sr_binder_name(binder, key->name));
    sr_arena *arena = from.scope->arena;
    *items = new_items(arena, from.node->count, key->item_size);
    const size_t length = strlen(key->name);
    const int singular = (int)length - (key->name[length - 1] == 's');
    for (size_t i = 0; i < items->count; i++) {
        const sr_node *entry = from.node->items[i];
        sr_scoped *source = &items->sources[i];
        *source = (sr_scoped){entry, from.scope};
        if (!sr_resolve(source, binder.error))
            return false;
        if (source->node != entry) { /* a param's node bears the param's name */
            sr_node *renamed = sr_arena_copy(arena, source->node, sizeof *renamed);
            renamed->key = entry->key;
            renamed->key_where = entry->key_where;
            source->node = renamed;
        }
        sr_binder inner = sr_binder_below(binder, entry->key);
        inner.what = sr_arena_printf(binder.scratch, "%.*s \"%s\"", singular, key->name, entry->key);
        inner.where = entry->key_where;
        if (!bind_item(key, items, i, inner))
            return false;
    }
    return true;
}

/* ---- Kinds ---- */

/* A kind as the scene wrote it. */
typedef struct {
    const sr_kind *kind;
    sr_scoped settings;
    sr_scoped beside; /* the map that names it, where common keys may stand too */
    sr_where where;
    size_t rank; /* how many of the same kind come before it */
} kind_use;

typedef SR_ARRAY(kind_use) kind_uses;

const sr_kind *sr_find_kind(const sr_key *key, const char *name)
{
    for (const sr_kind *const *kind = key->kinds; *kind; kind++)
        if (strcasecmp((*kind)->name, name) == 0)
            return *kind;
    return NULL;
}

static bool refuse_kind(const sr_key *key, const char *name, sr_where where, sr_binder binder)
{
    sr_suggestion suggestion = {.typed = name};
    const char *options = NULL;
    for (const sr_kind *const *kind = key->kinds; *kind; kind++)
        options = sr_offer(binder, &suggestion, options, (*kind)->name);
    if (!name[0])
        return SR_REFUSE(binder, where, "%s needs one of these here, alone or as {name: settings}: %s",
                         sr_binder_name(binder, key->name), options);
    for (const sr_key *common = key->keys; common && common->name; common++)
        sr_suggest(&suggestion, common->name);
    return sr_refuse_unknown(sr_binder_inside(binder, key->name, NULL), where, "kind", &suggestion, options);
}

/* Adds the kind that a word names, or each one that a map names. */
static bool find_kinds(const sr_key *key, sr_scoped from, kind_uses *found, sr_binder binder)
{
    const sr_node *node = from.node;
    const size_t before = found->count;
    const sr_kind *word = sr_find_kind(key, node->text);
    if (word) {
        const sr_scoped no_settings = {sr_node_new(from.scope->arena, SR_SCALAR, node->where), from.scope};
        SR_PUSH(*found, (kind_use){word, no_settings, {0}, node->where});
    }
    for (size_t i = 0; node->kind == SR_MAP && i < node->count; i++) {
        const sr_node *entry = node->items[i];
        const sr_kind *kind = sr_find_kind(key, entry->key);
        if (kind)
            SR_PUSH(*found, (kind_use){kind, {entry, from.scope}, from, entry->key_where});
        else if (found->count > before && sr_find_key(found->items[found->count - 1].kind->keys, entry->key) &&
                 !sr_find_key(key->keys, entry->key))
            return SR_REFUSE(binder, entry->key_where, "\"%s\" belongs inside \"%s\"; indent it further", entry->key,
                             found->items[found->count - 1].kind->name);
        else if (!sr_find_key(key->keys, entry->key))
            return refuse_kind(key, entry->key, entry->key_where, binder);
    }
    return found->count > before || refuse_kind(key, node->text, node->where, binder);
}

static bool bind_kind_use(const sr_key *key, sr_chosen *chosen, kind_use *named, sr_binder binder)
{
    const sr_kind *kind = named->kind;
    sr_arena *arena = named->settings.scope->arena;
    *chosen = (sr_chosen){kind, sr_arena_alloc(arena, 1, kind->settings_size), sr_arena_alloc(arena, 1, key->item_size),
                          named->where};
    binder = sr_binder_below(sr_binder_inside(binder, kind->name, NULL), kind->name);
    if (named->rank > 0)
        binder = sr_binder_below(binder, sr_arena_printf(binder.scratch, "%zu", named->rank));
    binder.where = named->where;
    const bool text_first = kind->keys && kind->keys->type == SR_TEXT;
    return (text_first ? sr_resolve_text(&named->settings, kind->keys, binder.error)
                       : sr_resolve(&named->settings, binder.error)) &&
           sr_bind_struct((sr_table){kind->keys, chosen->settings}, (sr_table){key->keys, chosen->common},
                          named->settings, named->beside, binder);
}

bool sr_bind_kind(const sr_key *key, sr_chosen *chosen, sr_scoped from, sr_binder binder)
{
    kind_uses found = {0};
    bool ok = find_kinds(key, from, &found, binder);
    if (ok && found.count > 1)
        ok = SR_REFUSE(binder, found.items[1].where, "%s cannot be both \"%s\" and \"%s\"; keep one",
                       sr_binder_name(binder, key->name), found.items[0].kind->name, found.items[1].kind->name);
    ok = ok && found.count && bind_kind_use(key, chosen, found.items, binder);
    free(found.items);
    return ok;
}

bool sr_bind_kinds(const sr_key *key, sr_items *items, sr_scoped from, sr_binder binder)
{
    kind_uses found = {0};
    const size_t listed = from.node->kind == SR_MAP && from.node->count == 0 ? 0 : count_items(from.node);
    bool ok = true;
    for (size_t i = 0; ok && i < listed; i++) {
        sr_scoped item = {0};
        ok = get_item(from, i, &item, binder.error) && find_kinds(key, item, &found, binder);
    }
    *items = new_items(from.scope->arena, found.count, sizeof(sr_chosen));
    for (size_t i = 0; ok && i < found.count; i++) {
        /* The nearest earlier one of a kind is, on average, no farther back than there are kinds. */
        kind_use *named = &found.items[i];
        size_t earlier = i;
        while (earlier > 0 && found.items[earlier - 1].kind != named->kind)
            earlier--;
        named->rank = earlier > 0 ? found.items[earlier - 1].rank + 1 : 0;
        ok = bind_kind_use(key, (sr_chosen *)items->items + i, named, binder);
        items->sources[i] = named->settings;
    }
    free(found.items);
    return ok;
}
