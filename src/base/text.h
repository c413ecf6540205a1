/* Words as users type them. */
#pragma once

#include "base/memory.h"

/* A copy of so many bytes, without white space at either end. */
const char *sr_trimmed(sr_arena *arena, const char *text, size_t length);

/* Puts a backslash before each of the `special` characters. */
const char *sr_escape(sr_arena *arena, const char *text, const char *special);

/* For qsort and tsearch: orders texts, or structs whose first member is one. */
int sr_by_leading_text(const void *a, const void *b);

/* Turns each %HH into its byte, in place, and returns the text. */
char *sr_percent_decode(char *text);

/* "a, b, c" from a list that ends with NULL, with `quote` around each word. */
const char *sr_join_words(sr_arena *arena, const char *const *words, const char *quote);

/* "Did you mean ...?" Start as {.typed = word}, offer every name that would have been right, then ask for the hint. */
typedef struct {
    const char *typed;
    const char *best;
    int distance;
    char hint[96];
} sr_suggestion;

void sr_suggest(sr_suggestion *suggestion, const char *name);
/* `; did you mean "life"?`, or an empty string if no name was close. */
const char *sr_suggestion_hint(sr_suggestion *suggestion);
