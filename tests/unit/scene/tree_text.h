/* Trees as one line of text, so that a test can state a whole tree. */
#pragma once

#include "scene/yaml.h"

#include <criterion/criterion.h>
#include <string.h>

static inline sr_bytes bytes_of(const char *text)
{
    return (sr_bytes){(const uint8_t *)text, strlen(text)};
}

/* Flow-style YAML, but with no quotes. */
static inline const char *tree_text(sr_arena *arena, const sr_node *node)
{
    if (node->kind == SR_SCALAR)
        return node->text;
    const bool map = node->kind == SR_MAP;
    const char *text = "";
    for (size_t i = 0; i < node->count; i++)
        text = sr_arena_printf(arena, "%s%s%s%s%s", text, i ? ", " : "", map ? node->items[i]->key : "",
                               map ? ": " : "", tree_text(arena, node->items[i]));
    return sr_arena_printf(arena, map ? "{%s}" : "[%s]", text);
}

/* The message starts with `place` and holds `part`. */
static inline void expect_refusal(const sr_error *error, const char *place, const char *part)
{
    cr_expect_eq(error->status, SR_BAD_INPUT, "no error, where \"%s\" was expected", part);
    cr_expect(strncmp(error->message, place, strlen(place)) == 0 && strstr(error->message, part),
              "expected %s ... %s, got %s", place, part, error->message);
}
