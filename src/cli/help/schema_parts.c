#include "cli/help/schema_parts.h"

#include "scene/yaml.h"

#include <assert.h>

sr_node *sr_schema_parse(sr_arena *arena, const char *yaml)
{
    sr_error error = {0};
    sr_node *node = sr_yaml_value(arena, yaml, SR_NOWHERE, &error);
    assert(node);
    return node;
}

void sr_schema_add_text(sr_arena *arena, sr_node *parent, const char *key, const char *text)
{
    if (text)
        sr_node_add(arena, parent, key, sr_node_scalar(arena, text, SR_NOWHERE));
}

sr_node *sr_schema_ref(sr_arena *arena, const char *definition)
{
    sr_node *schema = sr_node_new(arena, SR_MAP, SR_NOWHERE);
    sr_schema_add_text(arena, schema, "$ref", sr_arena_printf(arena, "#/definitions/%s", definition));
    return schema;
}

sr_node *sr_schema_closed_map(sr_arena *arena)
{
    return sr_schema_parse(arena, "{type: object, additionalProperties: false, properties: {}}");
}

sr_node *sr_schema_either(sr_arena *arena, sr_node *first)
{
    return sr_schema_or(arena, sr_schema_parse(arena, "{anyOf: []}"), first);
}

sr_node *sr_schema_or(sr_arena *arena, sr_node *either, sr_node *other)
{
    sr_node_add(arena, sr_node_get(either, "anyOf"), NULL, other);
    return either;
}

sr_node *sr_schema_words(sr_arena *arena)
{
    return sr_schema_parse(arena, "{enum: []}");
}

void sr_schema_add_word(sr_arena *arena, sr_node *words, const char *word, const char *help)
{
    sr_schema_add_text(arena, sr_node_get(words, "enum"), NULL, word);
    /* Not of the standard; the YAML and JSON language servers show it beside each word. */
    sr_node *descriptions = sr_node_get(words, "enumDescriptions");
    if (help && !descriptions)
        descriptions = sr_node_add(arena, words, "enumDescriptions", sr_node_new(arena, SR_LIST, SR_NOWHERE));
    sr_schema_add_text(arena, descriptions, NULL, help);
}
