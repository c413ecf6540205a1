/* The key tables as a JSON Schema. It follows the binder's rules for short forms, so that it takes what loads. */
#include "cli/command.h"
#include "cli/help/schema_values.h"
#include "cli/help/topics.h"
#include "cli/node_json.h"
#include "load/document.h"
#include "scene/bind.h"
#include "scene/yaml.h"

#include <float.h>
#include <string.h>

typedef struct {
    sr_arena *arena;
    const sr_topic *topics;
} schema_writer;

/* The definitions of schema_values.c that stand for whole types. */
static const char *const type_definitions[] = {
    [SR_NUMBER] = "number", [SR_PAIR] = "pair",   [SR_VECTOR] = "vector",   [SR_EXTENT] = "extent",
    [SR_COLOR] = "colour",  [SR_REAL] = "number", [SR_INTEGER] = "integer", [SR_FLAG] = "flag",
    [SR_TEXT] = "text",     [SR_IMAGE] = "text",  [SR_RAW] = "setting",
};

/* The raw keys that take more than a "setting", or that have something to offer. */
static const struct {
    const char *key, *definition;
} special_keys[] = {
    {"params", "names"},         {"locals", "names"}, {"set", "names"},     {"start", "variables"},
    {"per_second", "variables"}, {"of", "object"},    {"effect", "effect"}, {"extends", "effect"},
};

/* A table that several keys share is defined once, under its first path. */
static const char *path_of(const schema_writer *self, const sr_key *key)
{
    for (const sr_topic *topic = self->topics; topic; topic = topic->next)
        if (topic->key == key)
            return sr_arena_printf(self->arena, "scene.%s", topic->path);
    return key->name;
}

static void add_properties(const schema_writer *self, sr_node *map, const sr_key *keys)
{
    for (const sr_key *key = keys; key && key->name; key++)
        sr_node_put(self->arena, sr_node_get(map, "properties"), key->name,
                    sr_schema_ref(self->arena, path_of(self, key)));
}

static sr_node *map_of(const schema_writer *self, const sr_key *keys, const sr_key *more)
{
    sr_node *map = sr_schema_closed_map(self->arena);
    add_properties(self, map, more);
    add_properties(self, map, keys);
    sr_node *required = sr_node_new(self->arena, SR_LIST, SR_NOWHERE);
    for (const sr_key *key = keys; key && key->name; key++)
        if (key->required)
            sr_schema_add_text(self->arena, required, NULL, key->name);
    if (required->count)
        sr_node_add(self->arena, map, "required", required);
    return map;
}

/* A map of the keys, the value of the first alone, or nothing. */
static sr_node *struct_of(const schema_writer *self, const sr_key *keys, const sr_key *more)
{
    sr_node *schema = sr_schema_either(self->arena, map_of(self, keys, more));
    sr_schema_or(self->arena, schema,
                 sr_schema_ref(self->arena, keys && keys->name ? path_of(self, keys) : "indirect"));
    return sr_schema_or(self->arena, schema, sr_schema_parse(self->arena, "{type: 'null'}"));
}

static sr_node *kind_of(const schema_writer *self, const sr_key *key)
{
    sr_arena *arena = self->arena;
    sr_node *map = map_of(self, NULL, key->keys), *words = sr_schema_words(arena);
    for (const sr_kind *const *each = key->kinds; *each; each++) {
        sr_node *settings = struct_of(self, (*each)->keys, key->keys);
        sr_schema_add_text(arena, settings, "description", (*each)->help);
        sr_node_add(arena, sr_node_get(map, "properties"), (*each)->name, settings);
        sr_schema_add_word(arena, words, (*each)->name, (*each)->help);
    }
    if (key->type == SR_KIND && !key->keys)
        sr_schema_add_text(arena, map, "maxProperties", "1");
    sr_node *schema = sr_schema_or(arena, sr_schema_either(arena, words), map);
    sr_schema_or(arena, schema, sr_schema_ref(arena, "indirect"));
    return sr_schema_or(arena, schema, sr_schema_parse(arena, "{type: 'null'}"));
}

static sr_node *one_or_list(sr_arena *arena, sr_node *item)
{
    sr_node *list = sr_schema_parse(arena, "{type: array}");
    sr_node_add(arena, list, "items", sr_node_copy(arena, item));
    return sr_schema_or(arena, sr_schema_either(arena, list), item);
}

static sr_node *named(sr_arena *arena, sr_node *item)
{
    sr_node *map = sr_schema_parse(arena, "{type: [object, 'null']}");
    sr_node_add(arena, map, "additionalProperties", item);
    return sr_schema_or(arena, sr_schema_either(arena, map), sr_schema_ref(arena, "indirect"));
}

static sr_node *leaf_of(sr_arena *arena, const sr_key *key)
{
    const char *definition = key->type == SR_CHOICE ? "indirect" : type_definitions[key->type];
    for (size_t i = 0; i < SR_COUNT(special_keys) && (key->type == SR_RAW || key->type == SR_TEXT); i++)
        if (strcmp(special_keys[i].key, key->name) == 0)
            definition = special_keys[i].definition;
    if (!key->choices)
        return sr_schema_either(arena, sr_schema_ref(arena, definition));
    sr_node *words = sr_schema_words(arena);
    for (const char *const *word = key->choices; *word; word++)
        sr_schema_add_word(arena, words, *word, NULL);
    return sr_schema_or(arena, sr_schema_either(arena, words), sr_schema_ref(arena, definition));
}

/* Always an anyOf. */
static sr_node *shape_of(const schema_writer *self, const sr_key *key)
{
    switch (key->type) {
    case SR_KIND:
        return kind_of(self, key);
    case SR_KINDS:
        return one_or_list(self->arena, kind_of(self, key));
    case SR_ITEMS:
        return one_or_list(self->arena, struct_of(self, key->keys, key->more));
    case SR_NAMED:
        return named(self->arena, struct_of(self, key->keys, key->more));
    default:
        return key->keys ? struct_of(self, key->keys, key->more) : leaf_of(self->arena, key);
    }
}

static const char *describe(sr_arena *arena, const sr_topic *topic)
{
    const sr_topic_facts facts = sr_topic_describe(arena, topic, "");
    const char *const lines[][2] = {
        {"unit", facts.unit}, {"range", facts.range}, {"default", facts.preset}, {"evaluated", facts.when}};
    const char *text = topic->help;
    for (size_t i = 0; i < SR_COUNT(lines); i++)
        if (*lines[i][1])
            text = sr_arena_printf(arena, "%s\n%s: %s", text, lines[i][0], lines[i][1]);
    return text;
}

static sr_node *definition_of(const schema_writer *self, const sr_topic *topic)
{
    sr_arena *arena = self->arena;
    const sr_key *key = topic->key;
    sr_node *schema = shape_of(self, key);
    /* What `extends` inherits is removed so. */
    if (!topic->parent && (key->type == SR_GROUP || key->type == SR_NAMED))
        sr_schema_or(arena, schema, sr_schema_parse(arena, "{const: none}"));
    sr_schema_add_text(arena, schema, "description", describe(arena, topic));
    if (key->preset && *key->preset)
        sr_node_add(arena, schema, "default", sr_schema_parse(arena, key->preset));
    const bool ranged = key->min != 0 || key->max != 0;
    if (ranged && key->min > -FLT_MAX)
        sr_schema_add_text(arena, schema, "minimum", sr_arena_printf(arena, "%.15g", key->min));
    if (ranged && key->max < FLT_MAX)
        sr_schema_add_text(arena, schema, "maximum", sr_arena_printf(arena, "%.15g", key->max));
    return schema;
}

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    (void)arguments, (void)error;
    const schema_writer self = {arena, sr_topics_list(arena)};
    sr_node *definitions = sr_schema_values(arena);
    for (const sr_topic *topic = self.topics; topic; topic = topic->next)
        if (topic->key && !sr_node_get(definitions, path_of(&self, topic->key)))
            sr_node_add(arena, definitions, path_of(&self, topic->key), definition_of(&self, topic));
    const sr_key *objects = sr_find_key(sr_scene_keys, "objects");
    sr_node_add(arena, definitions, "object", struct_of(&self, objects->keys, objects->more));

    sr_node *root = map_of(&self, sr_scene_keys, NULL);
    sr_schema_add_text(arena, root, "$schema", "http://json-schema.org/draft-07/schema#");
    sr_schema_add_text(arena, root, "$comment", "sparkreel " SR_VERSION " scene");
    sr_node_add(arena, root, "definitions", definitions);
    sr_json_print(stdout, sr_node_json(root), SR_JSON_INDENTED);
    return true;
}

const sr_command sr_command_schema = {
    .name = "schema",
    .help = "print the JSON Schema of a scene, for completion and errors in an editor",
    .run = run,
};
