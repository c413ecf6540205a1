/* A value while it is being compiled: a graph of scalar operations, folded, shared and bounded as it grows.
 * After a failure every function still returns a usable term, so callers need check only at the end. */
#pragma once

#include "asset/store.h"
#include "base/memory.h"
#include "value/bounds.h"
#include "value/value.h"

/* In a set of inputs while compiling: the block's seed. */
#define SR_READS_SEED SR_READS(SR_INPUT_COUNT)

typedef struct {
    uint32_t node; /* 0 for a constant */
    float constant;
} sr_scalar;

/* A number, a vector, or the quoted name in rand("name"). */
typedef struct {
    int width; /* 0 for a quoted name */
    sr_scalar part[3];
    /* Of a quoted name, whose text has no NUL after it. */
    uint32_t salt;
    int length;
    const char *text;
} sr_term;

typedef struct {
    sr_operation operation;
    sr_scalar operand[3];
    sr_immediate immediate;
    sr_bounds bounds;
    sr_inputs reads;
    uint32_t next_in_bucket;
} sr_graph_node;

enum { SR_GRAPH_BUCKETS = 128 };

/* How the images in an expression are found and read. */
typedef struct {
    sr_store *store;
    const char *base; /* the file that paths are relative to */
    bool y_down;
} sr_image_context;

/* Start with the first group of members set and the rest zero, and release with free(nodes.items). */
typedef struct {
    sr_arena *arena; /* receives the program and its tables */
    sr_error *error;
    sr_inputs allowed;
    const char *subject, *restriction; /* for `"SUBJECT" cannot read "age": RESTRICTION` */
    bool endless;                      /* the subject may be `forever` */
    bool loops;                        /* so whatever is random over time must be able to repeat */

    sr_where where; /* of what is being compiled now */
    uint32_t salt;  /* from which the next unnamed draw takes its own */
    sr_image_context images;
    struct sr_music_source *music; /* may be NULL */
    bool failed;
    int depth;
    SR_ARRAY(sr_graph_node) nodes; /* operands come before their users */
    uint16_t buckets[SR_GRAPH_BUCKETS];
} sr_graph;

/* Records a failure at graph->where, and returns 0. */
sr_term sr_graph_fail(sr_graph *graph, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Guards recursion: if this is true, do the work and then decrement graph->depth. */
bool sr_graph_enter(sr_graph *graph);

static inline sr_term sr_number(float constant)
{
    return (sr_term){.width = 1, .part = {{.constant = constant}}};
}

/* One number stands for every component, and [x, y] has a z of 0. */
static inline sr_term sr_component(sr_term term, int index)
{
    return (sr_term){.width = 1, .part = {term.part[term.width == 1 ? 0 : index]}};
}

static inline bool sr_is_constant(sr_term term)
{
    return !term.part[0].node && !term.part[1].node && !term.part[2].node;
}

/* A vector of one to three numbers. */
sr_term sr_vector(sr_graph *graph, const sr_term *components, size_t count);

/* Applies an operation to each component. */
sr_term sr_apply(sr_graph *graph, sr_operation operation, sr_immediate immediate, const sr_term operands[3]);
#define SR_DO(graph, name, ...) sr_apply(graph, SR_OP_##name, (sr_immediate){0}, (const sr_term[3]){__VA_ARGS__})

/* `width` inputs in a row, if they are allowed; `name` is what the user called them. */
sr_term sr_read(sr_graph *graph, sr_input first, int width, const char *name);

/* A number from 0 up to 1 that belongs to the particle, and is unrelated to any other. */
sr_term sr_random_term(sr_graph *graph);

sr_bounds sr_bounds_of(const sr_graph *graph, sr_scalar scalar);
sr_inputs sr_term_reads(const sr_graph *graph, sr_term term);

/* Turns what `term` needs of the graph into a value, whose results are never NaN and lie within low..high. */
bool sr_assemble(sr_graph *graph, sr_term term, float low, float high, sr_value *value);
