#include "cli/help/schema_values.h"

#include "cli/node_json.h"
#include "load/builtin.h"
#include "scene/forms.h"
#include "scene/yaml.h"
#include "value/vocabulary.h"

#include <assert.h>
#include <string.h>

#define REF(name) "{$ref: '#/definitions/" name "'}"
#define LIST(least, most) "minItems: " #least ", maxItems: " #most ", items: " REF("number")
/* An editor names a misspelt form this way, and would not if it were one more alternative. */
#define MAP_IS_FORM "if: {type: object}, then: " REF("form")

/* Any text may be an expression, a range or `$name`, which only loading can judge. */
static const struct {
    const char *name, *yaml;
} fixed[] = {
    {"number", "{type: [number, string, boolean, object], " MAP_IS_FORM "}"},
    {"integer", "{type: [integer, string, object], " MAP_IS_FORM "}"},
    {"flag", "{anyOf: [{type: boolean}, " REF("number") "]}"},
    {"pair", "{type: [number, string, boolean, array, object], " LIST(2, 2) ", " MAP_IS_FORM "}"},
    {"vector", "{type: [array, string, object], " LIST(2, 3) ", " MAP_IS_FORM "}"},
    {"extent", "{type: [number, string, boolean, array, object], " LIST(2, 3) ", " MAP_IS_FORM "}"},
    {"colour", "{type: [string, array, number, object], " LIST(3, 3) ", " MAP_IS_FORM "}"},
    {"text", "{anyOf: [{type: [string, number, boolean, 'null']}, " REF("indirect") "]}"},
    {"setting", "{items: " REF("setting") ", " MAP_IS_FORM "}"},
    {"names", "{anyOf: [{type: [object, 'null']}, " REF("indirect") "]}"},
    {"variables", "{anyOf: [{type: [object, 'null'], additionalProperties: " REF("extent") "}, " REF("indirect") "]}"},
    {"indirect", "{anyOf: [{type: string, pattern: '^\\$[A-Za-z_][A-Za-z0-9_]*$', patternErrorMessage: "
                 "'This is not one of the words, or a $param.'}, " REF("form.case") "]}"},
    {"choices", "{anyOf: [{type: array, minItems: 1}, " REF("indirect") "]}"},
    {"stop", "{anyOf: [" REF("extent") ", {type: object, required: [value], additionalProperties: false, properties: "
                                       "{value: " REF("extent") ", at: " REF("number") ", ease: " REF("ease") "}}]}"},
    {"stops", "{anyOf: [{type: [array, object], items: " REF("stop") ", additionalProperties: " REF("stop") "}, " REF(
                  "indirect") "]}"},
    {"words", "{anyOf: [" REF("text") ", " REF("chosen") "]}"},
    {"chosen", "{anyOf: [{type: array, items: " REF("words") "}, {type: object, required: [choose], "
                                                             "additionalProperties: false, properties: {choose: " REF(
                                                                 "choices") ", by: " REF("number") "}}]}"},
    {"cued", "{anyOf: [" REF("effect") ", " REF("chosen") "]}"},
    {"anything", "{}"},
};

/* The keys of forms that are not a "setting". */
static const struct {
    const char *key, *definition;
} form_keys[] = {
    {"pick", "choices"}, {"over_life", "stops"}, {"over_time", "stops"}, {"curve", "stops"}, {"ease", "ease"},
    {"of", "names"},     {"else", "anything"},   {"repeat", "flag"},     {"closed", "flag"}, {"smooth", "flag"},
};

json_t *sr_schema_parse(sr_arena *arena, const char *yaml)
{
    const sr_node *node = sr_yaml_value(arena, yaml, SR_NOWHERE, &(sr_error){0});
    assert(node);
    return sr_node_json(node);
}

json_t *sr_schema_ref(const char *definition)
{
    return sr_json_pack("{ss+}", "$ref", "#/definitions/", definition);
}

json_t *sr_schema_closed_map(json_t *properties)
{
    return sr_json_pack("{ss sb so}", "type", "object", "additionalProperties", false, "properties", properties);
}

json_t *sr_schema_words(void)
{
    return sr_json_pack("{s[]}", "enum");
}

void sr_schema_add_word(json_t *words, const char *word, const char *help)
{
    sr_json_add(json_object_get(words, "enum"), NULL, sr_json_text(word));
    /* Not of the standard; the YAML and JSON language servers show it beside each word. */
    if (help && !json_object_get(words, "enumDescriptions"))
        sr_json_add(words, "enumDescriptions", sr_json_pack("[]"));
    if (help)
        sr_json_add(json_object_get(words, "enumDescriptions"), NULL, sr_json_text(help));
}

json_t *sr_schema_words_or(json_t *words, const char *definition)
{
    return sr_json_pack("{s[oo]}", "anyOf", words, sr_schema_ref(definition));
}

/* `help` may be NULL. */
static json_t *form_key(const char *key, const char *help)
{
    const char *definition = "setting";
    for (size_t i = 0; i < SR_COUNT(form_keys); i++)
        if (strcmp(form_keys[i].key, key) == 0)
            definition = form_keys[i].definition;
    /* Whatever stands beside a $ref is ignored, so it is wrapped. */
    return sr_json_pack("{s[o] ss*}", "anyOf", sr_schema_ref(definition), "description", help);
}

static void define_forms(sr_arena *arena, json_t *definitions)
{
    json_t *any = sr_json_pack("[]");
    sr_json_add(definitions, "form", sr_json_pack("{ss so}", "type", "object", "anyOf", any));
    for (const sr_form *form = sr_forms; form->name; form++) {
        json_t *properties = sr_json_pack("{so}", form->name, form_key(form->name, form->help));
        for (const char *const *option = form->options; *option; option++)
            sr_json_add(properties, *option, form_key(*option, NULL));
        json_t *map = sr_schema_closed_map(properties);
        sr_json_add(map, "required", sr_json_texts(&form->name, 1));
        const char *name = sr_arena_printf(arena, "form.%s", form->name);
        sr_json_add(definitions, name, map);
        sr_json_add(any, NULL, sr_schema_ref(name));
    }
}

json_t *sr_schema_values(sr_arena *arena)
{
    json_t *definitions = sr_json_pack("{}");
    for (size_t i = 0; i < SR_COUNT(fixed); i++)
        sr_json_add(definitions, fixed[i].name, sr_schema_parse(arena, fixed[i].yaml));
    define_forms(arena, definitions);

    json_t *eases = sr_schema_words(), *effects = sr_schema_words();
    for (const sr_ease *ease = sr_eases; ease->name; ease++)
        sr_schema_add_word(eases, ease->name, ease->help);
    for (const sr_builtin *builtin = sr_builtins; builtin->name; builtin++)
        sr_schema_add_word(effects, builtin->name, NULL);
    sr_json_add(definitions, "ease", sr_schema_words_or(eases, "indirect"));
    sr_json_add(definitions, "effect", sr_schema_words_or(effects, "text"));
    return definitions;
}
