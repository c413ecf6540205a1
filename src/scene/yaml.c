#include "scene/yaml.h"

#include "base/maths.h"
#include "base/text.h"
#include "scene/yaml_events.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const sr_node *node;
} anchor;

typedef struct {
    sr_yaml_events events;
    sr_arena *arena;
    const char *base;
    void *anchors; /* a tsearch tree of anchor */
    size_t anchor_count, node_count, text_bytes;
} yaml_reader;

static sr_node *read_node(yaml_reader *self, int depth);

static sr_where here(const yaml_reader *self)
{
    return sr_yaml_where(&self->events, self->events.event.start_mark);
}

#define FAIL(self, where, ...) sr_fail((self)->events.error, SR_BAD_INPUT, where, __VA_ARGS__)

static bool count_node(yaml_reader *self, int depth, size_t text_bytes)
{
    self->text_bytes += text_bytes;
    if (depth > SR_MAX_SCENE_DEPTH)
        return FAIL(self, here(self), "lists and maps are nested deeper than the limit of %d", SR_MAX_SCENE_DEPTH);
    if (++self->node_count > SR_MAX_SCENE_NODES)
        return FAIL(self, here(self), "the scene has more than the limit of %d values, with aliases expanded",
                    SR_MAX_SCENE_NODES);
    if (self->text_bytes > SR_MAX_SCENE_TEXT)
        return FAIL(self, here(self), "the scene has more than the limit of %d MiB of text, with aliases expanded",
                    SR_MAX_SCENE_TEXT >> 20);
    return true;
}

/* ---- Anchors and aliases ---- */

static int compare_anchors(const void *a, const void *b)
{
    return strcmp(((const anchor *)a)->name, ((const anchor *)b)->name);
}

/* The anchor has no node until that is complete, so no alias can make a cycle. */
static anchor *declare_anchor(yaml_reader *self, const char *name)
{
    if (++self->anchor_count > SR_MAX_SCENE_ANCHORS)
        return sr_fail_null(self->events.error, SR_BAD_INPUT, here(self),
                            "the scene has more than the limit of %d anchors", SR_MAX_SCENE_ANCHORS);
    anchor *declared = sr_arena_alloc(self->arena, 1, sizeof *declared);
    declared->name = sr_arena_copy(self->arena, name, strlen(name));
    anchor **slot = (anchor **)sr_required(tsearch(declared, &self->anchors, compare_anchors));
    *slot = declared; /* a name that is used again means its latest node */
    return declared;
}

static sr_node *copy_node(yaml_reader *self, const sr_node *original, int depth)
{
    if (!count_node(self, depth, strlen(original->text) + (original->key ? strlen(original->key) : 0)))
        return NULL;
    sr_node *copy = sr_arena_copy(self->arena, original, sizeof *original);
    copy->capacity = copy->count;
    copy->items = copy->count ? (sr_node **)sr_arena_alloc(self->arena, copy->count, sizeof(sr_node *)) : NULL;
    for (size_t i = 0; i < copy->count; i++) {
        copy->items[i] = copy_node(self, original->items[i], depth + 1);
        if (!copy->items[i])
            return NULL;
    }
    return copy;
}

static sr_node *read_alias(yaml_reader *self, int depth)
{
    const anchor wanted = {(const char *)self->events.event.data.alias.anchor, NULL};
    anchor *const *found = (anchor *const *)tfind(&wanted, &self->anchors, compare_anchors);
    if (found && (*found)->node)
        return copy_node(self, (*found)->node, depth);
    if (found)
        (void)FAIL(self, here(self), "*%s is inside the value that it stands for; move it out", wanted.name);
    else
        (void)FAIL(self, here(self), "*%s is an alias, but no &%s comes before it; if it is text, quote this: \"*%s\"",
                   wanted.name, wanted.name, wanted.name);
    return NULL;
}

/* ---- Maps: merges and repeated keys ---- */

typedef struct {
    sr_node *node;
    size_t place;
    bool merged;
} map_entry;

typedef SR_ARRAY(map_entry) map_entries;

/* Among equal keys the one that counts comes first: the map's own, or else the first that was merged. */
static int compare_entries(const void *first, const void *second)
{
    const map_entry *a = first, *b = second;
    const int order = strcmp(a->node->key, b->node->key);
    if (order)
        return order;
    return a->merged != b->merged ? a->merged - b->merged : SR_COMPARE(a->place, b->place);
}

static bool merge(yaml_reader *self, const sr_node *source, map_entries *into)
{
    if (source->kind == SR_SCALAR)
        return FAIL(self, source->where, "<< merges a map or a list of maps, as in <<: *name");
    for (size_t i = 0; i < source->count; i++)
        if (source->kind == SR_MAP)
            SR_PUSH(*into, (map_entry){source->items[i], 0, true});
        else if (!merge(self, source->items[i], into))
            return false;
    return true;
}

static bool read_entry(yaml_reader *self, int depth, map_entries *into)
{
    const yaml_event_t *event = &self->events.event;
    const bool merges = event->type == YAML_SCALAR_EVENT && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                        strcmp((const char *)event->data.scalar.value, "<<") == 0;
    const sr_where key_where = here(self);
    const sr_node *key = read_node(self, depth);
    if (!key)
        return false;
    if (key->kind != SR_SCALAR || !key->text[0])
        return FAIL(self, key_where, "expected the name of a key here");
    sr_node *value = sr_yaml_events_next(&self->events, false) ? read_node(self, depth) : NULL;
    if (!value)
        return false;
    if (merges)
        return merge(self, value, into);
    value->key = key->text;
    value->key_where = key_where;
    SR_PUSH(*into, (map_entry){value, 0, false});
    return true;
}

/* Sorting finds the repeats, so that a map of any size takes no quadratic time. */
static bool fill_map(yaml_reader *self, sr_node *map, map_entry *all, size_t count)
{
    map->items = (sr_node **)sr_arena_alloc(self->arena, count, sizeof(sr_node *));
    map->capacity = count;
    for (size_t i = 0; i < count; i++)
        all[i].place = i;
    qsort(all, count, sizeof *all, compare_entries);
    for (size_t i = 0; i < count; i++) {
        const sr_node *node = all[i].node;
        if (i == 0 || strcmp(node->key, all[i - 1].node->key) != 0)
            map->items[all[i].place] = all[i].node;
        else if (!all[i].merged && self->events.has_lines)
            return FAIL(self, node->key_where, "the key \"%s\" is given twice, first on line %d; keep one", node->key,
                        all[i - 1].node->key_where.line);
        else if (!all[i].merged)
            return FAIL(self, node->key_where, "the key \"%s\" is given twice; keep one", node->key);
    }
    for (size_t i = 0; i < count; i++)
        if (map->items[i])
            map->items[map->count++] = map->items[i];
    return true;
}

static bool read_map(yaml_reader *self, sr_node *map, int depth)
{
    map_entries all = {0};
    bool ok = sr_yaml_events_next(&self->events, true);
    while (ok && self->events.event.type != YAML_MAPPING_END_EVENT)
        ok = read_entry(self, depth + 1, &all) && sr_yaml_events_next(&self->events, true);
    ok = ok && (!all.items || fill_map(self, map, all.items, all.count));
    free(all.items);
    return ok;
}

/* ---- Nodes and documents ---- */

static bool read_list(yaml_reader *self, sr_node *list, int depth)
{
    while (sr_yaml_events_next(&self->events, false)) {
        if (self->events.event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        sr_node *item = read_node(self, depth + 1);
        if (!item)
            return false;
        sr_node_add(self->arena, list, NULL, item);
    }
    return false;
}

static bool read_scalar(yaml_reader *self, sr_node *scalar)
{
    const yaml_event_t *event = &self->events.event;
    const char *text = (const char *)event->data.scalar.value;
    if (strlen(text) != event->data.scalar.length)
        return FAIL(self, here(self), "text cannot hold a NUL character; remove the \\0");
    const bool null = event->data.scalar.plain_implicit && (strcmp(text, "null") == 0 || strcmp(text, "~") == 0);
    if (!null)
        scalar->text = sr_arena_copy(self->arena, text, event->data.scalar.length);
    return true;
}

/* Those that YAML writers add to plain data change nothing here. Any other would be dropped without a word. */
static bool check_tag(const yaml_reader *self, const char *tag)
{
    static const char prefix[] = "tag:yaml.org,2002:";
    static const char *const harmless[] = {"str", "int", "float", "bool", "seq", "map"};
    for (size_t i = 0; i < SR_COUNT(harmless); i++)
        if (strncmp(tag, prefix, strlen(prefix)) == 0 && strcmp(tag + strlen(prefix), harmless[i]) == 0)
            return true;
    return sr_yaml_quote_this(&self->events, self->events.event.start_mark,
                              "YAML takes ! for the start of a tag, and scenes have no tags");
}

/* Starts at the node's first event and stops at its last. */
static sr_node *read_node(yaml_reader *self, int depth)
{
    const yaml_event_t *event = &self->events.event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(self, depth);

    sr_node_kind kind = SR_SCALAR;
    const yaml_char_t *name = event->data.scalar.anchor, *tag = event->data.scalar.tag;
    if (event->type == YAML_SEQUENCE_START_EVENT) {
        kind = SR_LIST;
        name = event->data.sequence_start.anchor;
        tag = event->data.sequence_start.tag;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        kind = SR_MAP;
        name = event->data.mapping_start.anchor;
        tag = event->data.mapping_start.tag;
    }
    anchor *declared = name ? declare_anchor(self, (const char *)name) : NULL;
    if ((name && !declared) || (tag && !check_tag(self, (const char *)tag)) || !count_node(self, depth, 0))
        return NULL;

    sr_node *node = sr_node_new(self->arena, kind, here(self));
    node->base = self->base;
    const bool ok = kind == SR_SCALAR ? read_scalar(self, node)
                    : kind == SR_LIST ? read_list(self, node, depth)
                                      : read_map(self, node, depth);
    if (declared)
        declared->node = node;
    return ok ? node : NULL;
}

static bool skip_events(yaml_reader *self, int count)
{
    while (count-- > 0)
        if (!sr_yaml_events_next(&self->events, false))
            return false;
    return true;
}

static bool read_stream(yaml_reader *self, sr_node **root)
{
    const yaml_event_t *event = &self->events.event;
    if (!skip_events(self, 2))
        return false;
    if (event->type == YAML_STREAM_END_EVENT)
        return FAIL(self, self->events.origin, "there is nothing here; a scene needs at least \"emitters\"");
    *root = skip_events(self, 1) ? read_node(self, 1) : NULL;
    if (!*root || !skip_events(self, 2))
        return false;
    return event->type == YAML_STREAM_END_EVENT ||
           FAIL(self, here(self), "a second YAML document starts here; a file holds one scene, so remove the ---");
}

static sr_node *read_text(sr_arena *arena, sr_bytes text, sr_where origin, bool is_file, sr_error *error)
{
    if (text.size > SR_MAX_SCENE_BYTES)
        return sr_fail_null(error, SR_BAD_INPUT, origin, "larger than the limit of %d MiB", SR_MAX_SCENE_BYTES >> 20);
    yaml_reader self = {.arena = arena, .base = is_file ? origin.file : NULL};
    sr_yaml_events_open(&self.events, text, origin, is_file, error);
    sr_node *root = NULL;
    const bool ok = read_stream(&self, &root);
    sr_yaml_events_close(&self.events);
    tdestroy(self.anchors, sr_leave_to_arena);
    return ok ? root : NULL;
}

sr_node *sr_yaml_read(sr_arena *arena, sr_bytes text, const char *file, sr_error *error)
{
    return read_text(arena, text, (sr_where){.file = file ? sr_arena_copy(arena, file, strlen(file)) : NULL}, true,
                     error);
}

sr_node *sr_yaml_value(sr_arena *arena, const char *text, sr_where where, sr_error *error)
{
    text = sr_trimmed(arena, text, strlen(text));
    if (*text && strchr("[{\"'", text[0]))
        return read_text(arena, (sr_bytes){(const uint8_t *)text, strlen(text)}, where, false, error);
    sr_node *node = sr_node_new(arena, SR_SCALAR, where);
    node->text = text;
    return node;
}
