/* The words of the value language. Each table ends with {0}, and drives both compiling and help. */
#pragma once

#include "base/text.h"
#include "value/graph.h"

/* One row for each way of calling a function. A first parameter called `name` or `file` is quoted, and "..."
 * stands for any number more. A row has an operation, a formula of its parameters, or a function that builds it. */
typedef struct {
    const char *name, *parameters, *help;
    sr_operation operation;
    const char *formula;
    sr_term (*build)(sr_graph *graph, const sr_term *arguments);
} sr_function;

/* `width` inputs, a formula, a formula of those inputs, which it calls x, or a function that builds it. */
typedef struct {
    const char *name, *help;
    sr_input input;
    int width;
    const char *formula;
    sr_term (*build)(sr_graph *graph);
} sr_name;

typedef enum { SR_EASE_IN, SR_EASE_OUT, SR_EASE_IN_OUT, SR_EASE_HOLD, SR_EASE_SPLINE } sr_ease_kind;

typedef struct {
    const char *name, *help;
    sr_ease_kind kind;
    const char *formula; /* of x, in the `in` direction: exactly 0 at 0 and 1 at 1; NULL for a straight line */
} sr_ease;

extern const sr_function sr_functions[];
extern const sr_name sr_builtin_names[];
extern const sr_ease sr_eases[];

sr_term sr_call(sr_graph *graph, const char *name, const sr_term *arguments, size_t count);
bool sr_is_function(const char *name);
/* Whether some way of calling it starts with a quoted name. */
bool sr_function_takes_name(const char *name);

/* Looks among the built-in names, then the colours. */
bool sr_find_name(sr_graph *graph, const char *name, sr_term *term);
void sr_suggest_names(sr_suggestion *suggestion);

/* Fails and returns NULL if there is no such ease. */
const sr_ease *sr_find_ease(sr_graph *graph, const char *name);
