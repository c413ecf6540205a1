/* "Did you mean ...?" */
#pragma once

/* Start as {.typed = word}, offer every name that would have been right, then ask for the hint. */
typedef struct {
    const char *typed;
    const char *best;
    int distance;
    char hint[96];
} sr_suggestion;

void sr_suggest(sr_suggestion *suggestion, const char *name);
/* `; did you mean "life"?`, or an empty string if no name was close. */
const char *sr_suggestion_hint(sr_suggestion *suggestion);
