/* Turns --vary and --variants into a list of renders whose outputs all have names of their own, and replace no
 * variant's input. */
#pragma once

#include "cli/batch/name_template.h"

typedef struct {
    sr_arguments arguments; /* as if it were rendered alone */
    sr_name_values values;  /* what varies */
    const char *label;      /* for messages: "rows.csv:3, seed=2" */
} sr_batch_item;

typedef struct {
    const sr_batch_item *items;
    size_t count;
} sr_batch_items;

/* Each row of --variants with each combination of --vary, which changes faster. Writes nothing. */
bool sr_batch_items_list(sr_arena *arena, const sr_arguments *arguments, sr_batch_items *batch, sr_error *error);
