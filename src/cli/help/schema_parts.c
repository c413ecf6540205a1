#include "cli/help/schema_parts.h"

#include "cli/format.h"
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

static void print_lines(const sr_node *map, int depth)
{
    putchar('{');
    for (size_t i = 0; i < map->count; i++) {
        const sr_node *item = map->items[i];
        printf("%s\n%*s", i ? "," : "", 2 * depth + 2, "");
        sr_print_json_string(stdout, item->key);
        fputs(": ", stdout);
        if (item->kind == SR_MAP && depth == 0)
            print_lines(item, 1);
        else
            sr_print_json_node(stdout, item);
    }
    printf("\n%*s}", 2 * depth, "");
}

void sr_schema_print(const sr_node *root)
{
    print_lines(root, 0);
    putchar('\n');
}
