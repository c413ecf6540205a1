#include "cli/help/schema_values.h"

#include "load/builtin.h"
#include "scene/forms.h"
#include "value/vocabulary.h"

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
    {"anything", "{}"},
};

/* The keys of forms that are not a "setting". */
static const struct {
    const char *key, *definition;
} form_keys[] = {
    {"pick", "choices"}, {"over_life", "stops"}, {"over_time", "stops"}, {"curve", "stops"}, {"ease", "ease"},
    {"of", "names"},     {"else", "anything"},   {"repeat", "flag"},     {"closed", "flag"}, {"smooth", "flag"},
};

static sr_node *add_form_key(sr_arena *arena, sr_node *form, const char *key)
{
    const char *definition = "setting";
    for (size_t i = 0; i < SR_COUNT(form_keys); i++)
        if (strcmp(form_keys[i].key, key) == 0)
            definition = form_keys[i].definition;
    /* Whatever stands beside a $ref is ignored, so it is wrapped. */
    return sr_node_add(arena, sr_node_get(form, "properties"), key,
                       sr_schema_either(arena, sr_schema_ref(arena, definition)));
}

static void define_forms(sr_arena *arena, sr_node *definitions)
{
    sr_node *any = sr_node_add(arena, definitions, "form", sr_schema_parse(arena, "{type: object, anyOf: []}"));
    for (const sr_form *form = sr_forms; form->name; form++) {
        const char *name = sr_arena_printf(arena, "form.%s", form->name);
        sr_node *map = sr_node_add(arena, definitions, name, sr_schema_closed_map(arena));
        sr_node_add(arena, map, "required", sr_schema_parse(arena, sr_arena_printf(arena, "[%s]", form->name)));
        sr_schema_add_text(arena, add_form_key(arena, map, form->name), "description", form->help);
        for (const char *const *option = form->options; *option; option++)
            add_form_key(arena, map, *option);
        sr_schema_or(arena, any, sr_schema_ref(arena, name));
    }
}

static void define_words(sr_arena *arena, sr_node *definitions, const char *name, sr_node *words, const char *otherwise)
{
    sr_node_add(arena, definitions, name,
                sr_schema_or(arena, sr_schema_either(arena, words), sr_schema_ref(arena, otherwise)));
}

sr_node *sr_schema_values(sr_arena *arena)
{
    sr_node *definitions = sr_node_new(arena, SR_MAP, SR_NOWHERE);
    for (size_t i = 0; i < SR_COUNT(fixed); i++)
        sr_node_add(arena, definitions, fixed[i].name, sr_schema_parse(arena, fixed[i].yaml));
    define_forms(arena, definitions);

    sr_node *eases = sr_schema_words(arena), *effects = sr_schema_words(arena);
    for (const sr_ease *ease = sr_eases; ease->name; ease++)
        sr_schema_add_word(arena, eases, ease->name, ease->help);
    for (const sr_builtin *builtin = sr_builtins; builtin->name; builtin++)
        sr_schema_add_word(arena, effects, builtin->name, NULL);
    define_words(arena, definitions, "ease", eases, "indirect");
    define_words(arena, definitions, "effect", effects, "text");
    return definitions;
}
