/* Words as users type them. */
#pragma once

#include "base/memory.h"

/* A copy of so many bytes, without white space at either end. */
const char *sr_trimmed(sr_arena *arena, const char *text, size_t length);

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
