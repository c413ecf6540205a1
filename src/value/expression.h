/* Expressions: text into the graph. */
#pragma once

#include "base/text.h"
#include "value/graph.h"

/* Names that come before the language's own. */
typedef struct {
    void *context;
    bool (*find)(void *context, const char *name, sr_term *term);
    void (*suggest)(void *context, sr_suggestion *suggestion); /* may be NULL */
} sr_names;

/* graph->where is the place of the text's first character. */
sr_term sr_expression(sr_graph *graph, const char *text, sr_names names);

/* Part of the language, written in the language: sr_formula(graph, "a, b", "(a + b) / 2", arguments). */
sr_term sr_formula(sr_graph *graph, const char *parameters, const char *formula, const sr_term *arguments);
