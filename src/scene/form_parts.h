/* What the files that build value forms share. */
#pragma once

#include "scene/keys.h"
#include "value/vocabulary.h"

typedef struct sr_compiler sr_compiler;

/* Any value within a form, by way of compile.c; graph->where and graph->salt are left as they were. */
sr_term sr_compile_term(sr_compiler *compiler, sr_scoped from, uint32_t salt);

/* Makes `where` the place of any failure from here on. */
static inline sr_graph *sr_graph_at(sr_graph *graph, sr_where where)
{
    graph->where = where;
    return graph;
}

static inline sr_scoped sr_form_member(sr_scoped map, const char *key)
{
    return (sr_scoped){sr_node_get(map.node, key), map.scope};
}

static inline sr_scoped sr_form_item(sr_scoped list, size_t index)
{
    return (sr_scoped){list.node->items[index], list.scope};
}

/* Follows `$name`. */
sr_scoped sr_form_resolved(sr_graph *graph, sr_scoped bound);
float sr_form_constant(sr_compiler *compiler, sr_graph *graph, sr_scoped from, const char *what);

/* A key of the form's map, as a constant, as one number that may vary, and as an ease. */
float sr_form_option(sr_compiler *compiler, sr_graph *graph, sr_scoped map, const char *key, float otherwise);
sr_term sr_form_number(sr_compiler *compiler, sr_graph *graph, sr_scoped map, const char *key, float otherwise);
const sr_ease *sr_form_ease(sr_graph *graph, sr_scoped map, const sr_ease *otherwise);

/* t, or the clip's time if its `clock` says so. */
sr_term sr_form_time(sr_graph *graph, sr_scoped map);
/* Its `over`, or else that, less its `start`. */
sr_term sr_form_clock(sr_compiler *compiler, sr_graph *graph, sr_scoped map);

sr_term sr_form_path(sr_compiler *compiler, sr_graph *graph, sr_scoped map, sr_scoped body);
sr_term sr_form_csv(sr_compiler *compiler, sr_graph *graph, sr_scoped map, sr_scoped body);
