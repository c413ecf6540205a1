#include "cli/batch/name_template.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The value of the first setting with that key, in any case, or NULL. */
static const char *find_value(sr_name_values settings, const char *key)
{
    for (size_t i = 0; i < settings.count; i++)
        if (strcasecmp(settings.items[i].key, key) == 0)
            return settings.items[i].value;
    return NULL;
}

/* Takes one place, or else one run of plain text, off the front of a pattern. */
static const char *take_piece(sr_arena *arena, const char **pattern, bool *is_key)
{
    const char *text = *pattern;
    const size_t inside = strcspn(text + 1, "{}");
    const bool doubled = strchr("{}", text[0]) && text[1] == text[0];
    *is_key = !doubled && text[0] == '{' && text[1 + inside] == '}';
    *pattern += doubled ? 2 : 1 + inside + *is_key;
    return sr_arena_copy(arena, text + *is_key, doubled ? 1 : inside + !*is_key);
}

const char *sr_name_next_key(sr_arena *arena, const char **pattern)
{
    for (bool is_key = false; **pattern;) {
        const char *piece = take_piece(arena, pattern, &is_key);
        if (is_key)
            return piece;
    }
    return NULL;
}

static const char *harmless(sr_arena *arena, const char *value)
{
    value += *value == '#';
    if (!*value || strcmp(value, "-") == 0)
        return "_";
    char *text = sr_arena_copy(arena, value, strlen(value));
    for (char *letter = text; *letter; letter++)
        if (iscntrl((unsigned char)*letter) || strchr("/\\%#:*?\"<>|", *letter) || (letter == text && *letter == '.'))
            *letter = '_';
    return text;
}

static const char *refuse_key(const char *pattern, const char *key, sr_name_values settings, sr_error *error)
{
    sr_suggestion suggestion = {.typed = key};
    for (size_t i = 0; i < settings.count; i++)
        sr_suggest(&suggestion, settings.items[i].key);
    return sr_fail_null(error, SR_BAD_INPUT, SR_NOWHERE, "{%s} in \"%s\" is neither varied nor a param%s", key, pattern,
                        suggestion.best ? sr_suggestion_hint(&suggestion) : "; write {{ for a plain brace");
}

const char *sr_name_fill(sr_arena *arena, const char *pattern, sr_name_values settings, sr_error *error)
{
    const char *name = "";
    for (const char *rest = pattern; *rest;) {
        bool is_key = false;
        const char *piece = take_piece(arena, &rest, &is_key);
        const char *value = is_key ? find_value(settings, piece) : NULL;
        if (is_key && !value)
            return refuse_key(pattern, piece, settings, error);
        name = sr_arena_printf(arena, "%s%s", name, is_key ? harmless(arena, value) : piece);
    }
    return name;
}
