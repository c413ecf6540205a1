/* `{choose: [...], by: N}` in a cue that follows the music, and phrases that are joined from a list of words. */
#pragma once

#include "scene/keys.h"

typedef struct sr_choice sr_choice;
struct sr_choice {
    enum { SR_CHOICE_FIXED, SR_CHOICE_AMONG, SR_CHOICE_WORDS, SR_CHOICE_ENTRIES } kind;
    const sr_node *node;
    const char *key; /* of an entry */
    sr_value by;
    sr_choice *items;
    size_t count;
};

/* With `words`, a list is joined by spaces. Otherwise each entry of a map may be a choice. `by` is compiled as
 * `by_key` says. */
bool sr_choice_compile(sr_choice *choice, sr_scoped from, bool words, const sr_key *by_key, sr_error *error);

typedef float sr_choice_evaluator(const void *context, const sr_value *by);
/* A new node, with every choice made. */
sr_node *sr_choice_make(const sr_choice *choice, sr_arena *arena, sr_choice_evaluator *evaluate, const void *context);
