/* Values that are written as maps, such as {pick: ...} and {over_life: ...}. */
#pragma once

#include "scene/form_parts.h"

typedef struct {
    const char *name, *help;
    const char *options[11]; /* the other keys that its map may have; ends with NULL */
    /* `body` is the value of the form's own key. graph->where is its place, and graph->salt the form's salt. */
    sr_term (*build)(sr_compiler *compiler, sr_graph *graph, sr_scoped map, sr_scoped body);
} sr_form;

/* Ends with {0}. */
extern const sr_form sr_forms[];

sr_term sr_compile_form(sr_compiler *compiler, sr_graph *graph, sr_scoped map);

/* Whether a node is a map that spells a value, such as {pick: ...} or {over_life: ...}. */
bool sr_is_value_form(const sr_node *map);
