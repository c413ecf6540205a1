/* The key tables as a JSON Schema. It follows the binder's rules for short forms, so that it takes what loads. */
#include "base/json.h"
#include "cli/command.h"
#include "cli/help/schema_values.h"
#include "cli/help/topics.h"
#include "load/document.h"
#include "scene/bind.h"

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
    {"params", "names"}, {"locals", "names"}, {"set", "names"},   {"start", "variables"}, {"per_second", "variables"},
    {"of", "object"},    {"effect", "cued"},  {"shell", "words"}, {"extends", "effect"},
};

/* A table that several keys share is defined once, under its first path. */
static const char *path_of(const schema_writer *self, const sr_key *key)
{
    for (const sr_topic *topic = self->topics; topic; topic = topic->next)
        if (topic->key == key)
            return sr_arena_printf(self->arena, "scene.%s", topic->path);
    return key->name;
}

static void add_properties(const schema_writer *self, json_t *properties, const sr_key *keys)
{
    for (const sr_key *key = keys; key && key->name; key++)
        sr_json_add(properties, key->name, sr_schema_ref(path_of(self, key)));
}

static json_t *map_of(const schema_writer *self, const sr_key *keys, const sr_key *more)
{
    json_t *properties = sr_json_pack("{}"), *map = sr_schema_closed_map(properties), *required = sr_json_pack("[]");
    add_properties(self, properties, more);
    add_properties(self, properties, keys);
    for (const sr_key *key = keys; key && key->name; key++)
        if (key->required)
            sr_json_add(required, NULL, sr_json_text(key->name));
    if (json_array_size(required))
        sr_json_add(map, "required", json_incref(required));
    json_decref(required);
    return map;
}

/* A map of the keys, the value of the first alone, or nothing. */
static json_t *struct_of(const schema_writer *self, const sr_key *keys, const sr_key *more)
{
    json_t *first = sr_schema_ref(keys && keys->name ? path_of(self, keys) : "indirect");
    return sr_json_pack("{s[o o {ss}]}", "anyOf", map_of(self, keys, more), first, "type", "null");
}

static json_t *kind_of(const schema_writer *self, const sr_key *key)
{
    json_t *map = map_of(self, NULL, key->keys), *words = sr_schema_words();
    for (const sr_kind *const *each = key->kinds; *each; each++) {
        json_t *settings = struct_of(self, (*each)->keys, key->keys);
        sr_json_add(settings, "description", sr_json_text((*each)->help));
        sr_json_add(json_object_get(map, "properties"), (*each)->name, settings);
        sr_schema_add_word(words, (*each)->name, (*each)->help);
    }
    if (key->type == SR_KIND && !key->keys)
        sr_json_add(map, "maxProperties", sr_json_count(1));
    return sr_json_pack("{s[o o o {ss}]}", "anyOf", words, map, sr_schema_ref("indirect"), "type", "null");
}

static json_t *one_or_list(json_t *item)
{
    return sr_json_pack("{s[{ss sO} o]}", "anyOf", "type", "array", "items", item, item);
}

static json_t *named(json_t *item)
{
    json_t *map = sr_json_pack("{s[ss] so}", "type", "object", "null", "additionalProperties", item);
    return sr_json_pack("{s[oo]}", "anyOf", map, sr_schema_ref("indirect"));
}

static json_t *leaf_of(const sr_key *key)
{
    const char *definition = key->type == SR_CHOICE ? "indirect" : type_definitions[key->type];
    for (size_t i = 0; i < SR_COUNT(special_keys) && (key->type == SR_RAW || key->type == SR_TEXT); i++)
        if (strcmp(special_keys[i].key, key->name) == 0)
            definition = special_keys[i].definition;
    if (!key->choices)
        return sr_json_pack("{s[o]}", "anyOf", sr_schema_ref(definition));
    json_t *words = sr_schema_words();
    for (const char *const *word = key->choices; *word; word++)
        sr_schema_add_word(words, *word, NULL);
    return sr_schema_words_or(words, definition);
}

/* Always an anyOf. */
static json_t *shape_of(const schema_writer *self, const sr_key *key)
{
    switch (key->type) {
    case SR_KIND:
        return kind_of(self, key);
    case SR_KINDS:
        return one_or_list(kind_of(self, key));
    case SR_ITEMS:
        return one_or_list(struct_of(self, key->keys, key->more));
    case SR_NAMED:
        return named(struct_of(self, key->keys, key->more));
    default:
        return key->keys ? struct_of(self, key->keys, key->more) : leaf_of(key);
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

static json_t *definition_of(const schema_writer *self, const sr_topic *topic)
{
    sr_arena *arena = self->arena;
    const sr_key *key = topic->key;
    json_t *schema = shape_of(self, key);
    /* What `extends` inherits is removed so. */
    if (!topic->parent && (key->type == SR_GROUP || key->type == SR_NAMED))
        sr_json_add(json_object_get(schema, "anyOf"), NULL, sr_json_pack("{ss}", "const", "none"));
    sr_json_add(schema, "description", sr_json_text(describe(arena, topic)));
    if (key->preset && *key->preset)
        sr_json_add(schema, "default", sr_schema_parse(arena, key->preset));
    const bool ranged = key->min != 0 || key->max != 0;
    if (ranged && key->min > -FLT_MAX)
        sr_json_add(schema, "minimum", sr_json_rounded("%.15g", key->min));
    if (ranged && key->max < FLT_MAX)
        sr_json_add(schema, "maximum", sr_json_rounded("%.15g", key->max));
    return schema;
}

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    (void)arguments, (void)error;
    const schema_writer self = {arena, sr_topics_list(arena)};
    json_t *definitions = sr_schema_values(arena);
    for (const sr_topic *topic = self.topics; topic; topic = topic->next)
        if (topic->key && !json_object_get(definitions, path_of(&self, topic->key)))
            sr_json_add(definitions, path_of(&self, topic->key), definition_of(&self, topic));
    const sr_key *objects = sr_find_key(sr_scene_keys, "objects");
    sr_json_add(definitions, "object", struct_of(&self, objects->keys, objects->more));

    json_t *root = map_of(&self, sr_scene_keys, NULL);
    sr_json_add(root, "$schema", sr_json_text("http://json-schema.org/draft-07/schema#"));
    sr_json_add(root, "$comment", sr_json_text("sparkreel " SR_VERSION " scene"));
    sr_json_add(root, "definitions", definitions);
    sr_json_print(stdout, root, SR_JSON_INDENTED);
    return true;
}

const sr_command sr_command_schema = {
    .name = "schema",
    .help = "print the JSON Schema of a scene, for completion and errors in an editor",
    .run = run,
};
