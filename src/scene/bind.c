/* Fills structs from maps, by their key tables. */
#include "scene/bind.h"

#include "scene/compile.h"
#include "scene/forms.h"
#include "scene/yaml.h"

#include <string.h>

const sr_key *sr_find_key(const sr_key *keys, const char *name)
{
    for (; keys && keys->name; keys++)
        if (sr_same_name(keys->name, name))
            return keys;
    return NULL;
}

bool sr_has_any_key(const sr_key *keys, const sr_node *map)
{
    for (size_t i = 0; i < map->count; i++)
        if (sr_find_key(keys, map->items[i]->key))
            return true;
    return false;
}

/* Whether a map can be meant as this key's value. */
static bool takes_map(const sr_key *key, const sr_node *map)
{
    if (!key || !key->name)
        return false;
    switch (key->type) {
    case SR_RAW:
        return true;
    case SR_GROUP:
    case SR_ITEMS:
        return sr_has_any_key(key->keys, map) || takes_map(key->keys, map);
    case SR_KIND:
    case SR_KINDS:
        for (size_t i = 0; i < map->count; i++)
            if (sr_find_kind(key, map->items[i]->key))
                return true;
        return false;
    default:
        return sr_is_value_type(key->type) && sr_is_value_form(map);
    }
}

static bool refuse_key(sr_table own, sr_table common, const sr_node *entry, const sr_scope *scope, sr_binder binder)
{
    sr_suggestion suggestion = {.typed = entry->key};
    const char *options = NULL;
    for (const sr_key *key = own.keys; key && key->name; key++)
        options = sr_offer(binder, &suggestion, options, key->name);
    for (const sr_key *key = common.keys; key && key->name; key++)
        options = sr_offer(binder, &suggestion, options, key->name);
    /* --set puts a mistyped param, or a local, at the top level. */
    for (size_t i = 0; !binder.what && !entry->key_where.line && i < scope->param_count; i++) {
        if (i < scope->param_count - scope->local_count)
            sr_suggest(&suggestion, scope->params[i].name);
        else if (strcmp(entry->key, scope->params[i].name) == 0)
            return sr_refuse_local(entry->key, entry->key_where, binder.error);
    }
    return sr_refuse_unknown(binder, entry->key_where, "key", &suggestion, options);
}

static bool refuse_repeat(const sr_node *entry, sr_binder binder)
{
    return SR_REFUSE(binder, entry->key_where, "%s is given twice; keep one", sr_binder_name(binder, entry->key));
}

static bool check_entries(sr_table own, sr_table common, sr_scoped from, sr_binder binder)
{
    const sr_node *map = from.node;
    for (size_t i = 0; i < map->count; i++) {
        const sr_node *entry = map->items[i];
        if (!sr_find_key(own.keys, entry->key) && !sr_find_key(common.keys, entry->key))
            return refuse_key(own, common, entry, from.scope, binder);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (sr_same_name(map->items[earlier]->key, entry->key))
                return refuse_repeat(entry, binder);
    }
    return true;
}

static bool holds_struct(sr_type type)
{
    return type == SR_GROUP || type == SR_KIND;
}

/* Every emitter and cue has several defaults such as [0, 1, 0], which are too many to start a YAML parser for. */
static sr_node *preset_node(sr_arena *arena, const char *preset, sr_binder binder)
{
    if (*preset != '[' || strcmp(preset + 1 + strspn(preset + 1, "0123456789-., "), "]") != 0)
        return sr_yaml_value(arena, preset, binder.where, binder.error);
    sr_node *list = sr_node_new(arena, SR_LIST, binder.where);
    for (const char *next = preset + 1; *next != ']'; next += strspn(next, ", ")) {
        const size_t length = strcspn(next, ",]");
        sr_node_add(arena, list, NULL, sr_node_new(arena, SR_SCALAR, binder.where))->text =
            sr_arena_copy(arena, next, length);
        next += length;
    }
    return list;
}

static const char *preset_of(const sr_key *key, const sr_scope *scope)
{
    return scope->pixels && key->pixel_preset ? key->pixel_preset : key->preset;
}

static bool read_preset(const sr_key *key, sr_scoped *from, sr_binder binder)
{
    const char *preset = preset_of(key, from->scope);
    if (!preset)
        return true;
    const bool outlives_binding = key->type > SR_CHOICE;
    from->node = preset_node(outlives_binding ? from->scope->arena : binder.scratch, preset, binder);
    return from->node && sr_resolve(from, binder.error);
}

/* `binder` is the owning struct's, with this key's path. */
static bool bind_key(const sr_key *key, void *field, sr_scoped from, sr_binder binder)
{
    if (!(key->type == SR_TEXT ? sr_resolve_text(&from, NULL, binder.error) : sr_resolve(&from, binder.error)))
        return false;
    const bool means_default = !from.node || (holds_struct(key->type) && sr_node_is_empty(from.node));
    if (means_default && key->required)
        return SR_REFUSE(binder, binder.where, "%s needs the key \"%s\"%s%s", binder.what ? binder.what : "the scene",
                         key->name, key->help ? ": " : "", key->help ? key->help : "");
    if (means_default && !read_preset(key, &from, binder))
        return false;
    if (key->type == SR_GROUP)
        return sr_bind_struct((sr_table){key->keys, field}, (sr_table){0}, from, (sr_scoped){0},
                              sr_binder_inside(binder, key->name, from.node));
    if (key->type == SR_RAW) {
        if (from.node && from.node->verbatim) { /* it is YAML from here on, even if its module binds it as text */
            sr_node *plain = sr_arena_copy(from.scope->arena, from.node, sizeof *plain);
            plain->verbatim = NULL;
            from.node = plain;
        }
        *(sr_scoped *)field = from;
        return true;
    }
    if (!from.node)
        return true;
    switch (key->type) {
    case SR_ITEMS:
        return sr_bind_items(key, field, from, binder);
    case SR_NAMED:
        return sr_bind_named(key, field, from, binder);
    case SR_KIND:
        return sr_node_is_empty(from.node) || sr_bind_kind(key, field, from, binder);
    case SR_KINDS:
        return sr_bind_kinds(key, field, from, binder);
    default:
        return sr_bind_leaf(key, field, from, binder);
    }
}

static bool is_numbers(const char *text)
{
    return !text[strspn(text, "0123456789-.,[] ")] && !strstr(text, "..");
}

/* A show leaves keys out a million times. A default that is only numbers is the same in every scope, so it is compiled
 * once. */
static bool bind_absent(const sr_key *key, void *field, const sr_scope *scope, sr_binder binder)
{
    typedef struct {
        const char *preset;
        sr_type type;
        sr_value value;
    } compiled;
    static _Thread_local compiled known[61];
    const char *preset = preset_of(key, scope);
    const bool is_value = sr_is_value_type(key->type) && !key->required;
    if (is_value && !preset)
        return true;
    compiled *entry = &known[((uintptr_t)preset + key->type) % SR_COUNT(known)];
    if (is_value && entry->preset == preset && entry->type == key->type) {
        entry->value.where = binder.where;
        *(sr_value *)field = entry->value;
        return true;
    }
    if (!bind_key(key, field, (sr_scoped){NULL, scope}, sr_binder_below(binder, key->name)))
        return false;
    if (is_value && is_numbers(preset))
        *entry = (compiled){preset, key->type, *(const sr_value *)field};
    return true;
}

/* `first` is the value of the first key, where the scene gave that in place of a map. */
static bool bind_table(sr_table table, sr_scoped from, const sr_node *first, sr_scoped beside, sr_binder binder)
{
    for (const sr_key *key = table.keys; key && key->name; key++) {
        sr_scoped value = {key == table.keys && first ? first : sr_node_get(from.node, key->name), from.scope};
        const sr_node *outer = sr_node_get(beside.node, key->name);
        if (outer && value.node)
            return refuse_repeat(outer, binder);
        if (outer)
            value = (sr_scoped){outer, beside.scope};
        if (!from.node && key->required) /* a group that is left out asks for nothing */
            continue;
        void *field = (char *)table.target + key->offset;
        if (!(value.node ? bind_key(key, field, value, sr_binder_below(binder, key->name))
                         : bind_absent(key, field, value.scope, binder)))
            return false;
    }
    return true;
}

bool sr_is_first_value(sr_table own, sr_table common, const sr_node *node)
{
    if (sr_node_is_empty(node))
        return false;
    return node->kind != SR_MAP || (node->count > 0 && !sr_has_any_key(own.keys, node) &&
                                    !sr_has_any_key(common.keys, node) && takes_map(own.keys, node));
}

bool sr_bind_struct(sr_table own, sr_table common, sr_scoped from, sr_scoped beside, sr_binder binder)
{
    const sr_node *first = sr_is_first_value(own, common, from.node) ? from.node : NULL;
    if (first && (!own.keys || !own.keys->name))
        return SR_REFUSE(binder, first->where, "%s takes no value; remove it", binder.what ? binder.what : "this");
    if (!first && from.node && !check_entries(own, common, from, binder))
        return false;
    return bind_table(own, from, first, (sr_scoped){0}, binder) && bind_table(common, from, NULL, beside, binder);
}

static sr_binder new_binder(sr_scoped from, const char *what, const char *path, sr_error *error)
{
    const sr_where where = !from.node ? SR_NOWHERE : from.node->key ? from.node->key_where : from.node->where;
    return (sr_binder){what, path ? path : "", where, sr_arena_new(), error};
}

bool sr_bind(const sr_key *keys, void *target, sr_scoped from, const char *what, const char *path, sr_error *error)
{
    return sr_bind_joined(keys, NULL, target, from, what, path, error);
}

bool sr_bind_joined(const sr_key *keys, const sr_key *more, void *target, sr_scoped from, const char *what,
                    const char *path, sr_error *error)
{
    sr_binder binder = new_binder(from, what, path, error);
    const bool ok = sr_resolve(&from, error) &&
                    sr_bind_struct((sr_table){keys, target}, (sr_table){more, target}, from, (sr_scoped){0}, binder);
    sr_arena_free(&binder.scratch);
    return ok;
}

bool sr_bind_key(const sr_key *key, void *field, sr_scoped from, const char *what, const char *path, sr_error *error)
{
    sr_binder binder = new_binder(from, what, path, error);
    const bool ok = bind_key(key, field, from, binder);
    sr_arena_free(&binder.scratch);
    return ok;
}

static void visit_chosen(const sr_key *key, const sr_chosen *chosen, sr_value_visitor *visit, void *context)
{
    if (!chosen->kind)
        return;
    sr_keys_visit(chosen->kind->keys, chosen->settings, visit, context);
    sr_keys_visit(key->keys, chosen->common, visit, context);
}

void sr_keys_visit(const sr_key *keys, const void *target, sr_value_visitor *visit, void *context)
{
    for (const sr_key *key = keys; key && key->name; key++) {
        const void *field = (const char *)target + key->offset;
        const sr_items *items = field;
        if (sr_is_value_type(key->type))
            visit(context, field);
        else if (key->type == SR_GROUP)
            sr_keys_visit(key->keys, field, visit, context);
        else if (key->type == SR_KIND)
            visit_chosen(key, field, visit, context);
        else if (key->type == SR_KINDS)
            for (size_t i = 0; i < items->count; i++)
                visit_chosen(key, (const sr_chosen *)items->items + i, visit, context);
        else if ((key->type == SR_ITEMS || key->type == SR_NAMED) && key->item_size)
            for (size_t i = 0; i < items->count; i++)
                sr_keys_visit(key->keys, (const char *)items->items + i * key->item_size, visit, context);
    }
}

static void add_reads(void *reads, const sr_value *value)
{
    *(sr_inputs *)reads |= value->reads;
}

sr_inputs sr_keys_read(const sr_key *keys, const void *target)
{
    sr_inputs reads = 0;
    sr_keys_visit(keys, target, add_reads, &reads);
    return reads;
}
