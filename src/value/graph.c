#include "value/graph.h"

#include <stdarg.h>
#include <stdio.h>

enum { USUAL_NODES = 64, MAX_NODES = 1 << 15, MAX_DEPTH = 256 };

sr_term sr_graph_fail(sr_graph *graph, const char *format, ...)
{
    char message[sizeof graph->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    sr_error_set(graph->error, SR_BAD_INPUT, graph->where, "%s", message);
    graph->failed = true;
    return sr_number(0);
}

static sr_term refuse_randomness(sr_graph *graph)
{
    return sr_graph_fail(graph, "\"%s\" cannot be random: %s", graph->subject, graph->restriction);
}

bool sr_graph_enter(sr_graph *graph)
{
    if (graph->depth >= MAX_DEPTH)
        sr_graph_fail(graph, "this value is nested more than %d levels deep", MAX_DEPTH);
    graph->depth += !graph->failed;
    return !graph->failed;
}

sr_bounds sr_bounds_of(const sr_graph *graph, sr_scalar scalar)
{
    if (scalar.node)
        return graph->nodes.items[scalar.node].bounds;
    return isnan(scalar.constant) ? (sr_bounds){0, 0, true} : (sr_bounds){scalar.constant, scalar.constant, false};
}

static sr_inputs reads_of(const sr_graph *graph, const sr_scalar scalars[3])
{
    sr_inputs reads = 0;
    for (int i = 0; i < 3; i++)
        reads |= scalars[i].node ? graph->nodes.items[scalars[i].node].reads : 0;
    return reads;
}

sr_inputs sr_term_reads(const sr_graph *graph, sr_term term)
{
    return reads_of(graph, term.part);
}

static bool same_scalar(sr_scalar a, sr_scalar b)
{
    return a.node == b.node && sr_bits(a.constant) == sr_bits(b.constant);
}

static bool same_node(const sr_graph_node *a, const sr_graph_node *b)
{
    return a->operation == b->operation && a->immediate.word == b->immediate.word &&
           a->immediate.table == b->immediate.table && a->immediate.image == b->immediate.image &&
           same_scalar(a->operand[0], b->operand[0]) && same_scalar(a->operand[1], b->operand[1]) &&
           same_scalar(a->operand[2], b->operand[2]);
}

/* Adds the node unless the graph has its like. */
static sr_scalar intern(sr_graph *graph, sr_graph_node node)
{
    uint32_t hash = sr_hash(node.operation, node.immediate.word);
    for (int i = 0; i < 3; i++)
        hash = sr_hash(hash + node.operand[i].node, sr_bits(node.operand[i].constant));
    uint16_t *bucket = &graph->buckets[hash % SR_GRAPH_BUCKETS];
    for (uint32_t known = *bucket; known; known = graph->nodes.items[known].next_in_bucket)
        if (same_node(&graph->nodes.items[known], &node))
            return (sr_scalar){.node = known};
    if (graph->nodes.count >= MAX_NODES)
        return sr_graph_fail(graph, "this value is too complex: it has more than %d parts", MAX_NODES).part[0];
    if (!graph->nodes.count) {
        SR_RESERVE(graph->nodes, USUAL_NODES);
        SR_PUSH(graph->nodes, (sr_graph_node){0});
    }
    node.next_in_bucket = *bucket;
    *bucket = (uint16_t)graph->nodes.count;
    SR_PUSH(graph->nodes, node);
    return (sr_scalar){.node = *bucket};
}

static bool within(sr_bounds bounds, float low, float high)
{
    return !bounds.maybe_nan && bounds.low >= low && bounds.high <= high;
}

static int first_if(bool condition)
{
    return condition ? 0 : -1;
}

/* The operand that the result is sure to equal, or -1. */
static int unchanged_operand(sr_operation operation, sr_bounds a, sr_bounds b, sr_bounds c)
{
    switch (operation) {
    case SR_OP_ADD:
        return within(a, 0, 0) ? 1 : first_if(within(b, 0, 0));
    case SR_OP_SUBTRACT:
        return first_if(within(b, 0, 0));
    case SR_OP_MULTIPLY:
        return within(a, 1, 1) ? 1 : first_if(within(b, 1, 1));
    case SR_OP_DIVIDE:
        return first_if(within(b, 1, 1));
    case SR_OP_CLAMP:
    case SR_OP_CONFINE:
        return first_if(!b.maybe_nan && !c.maybe_nan && within(a, b.high, c.low));
    case SR_OP_RAMP:
        return first_if(within(a, 0, 1) && within(b, 0, 0) && within(c, 1, 1));
    case SR_OP_MIX:
        if (within(a, 0, 0) && within(b, 1, 1))
            return 2;
        return within(c, 1, 1) ? 1 : first_if(within(c, 0, 0));
    case SR_OP_SELECT:
        if (within(a, 0, 0))
            return 2;
        return a.low > 0 || a.high < 0 ? 1 : -1;
    default:
        return -1;
    }
}

static sr_scalar scalar_operation(sr_graph *graph, sr_graph_node node);

static sr_scalar multiply(sr_graph *graph, sr_scalar a, sr_scalar b)
{
    return scalar_operation(graph, (sr_graph_node){.operation = SR_OP_MULTIPLY, .operand = {a, b}});
}

/* The very multiplications of sr_whole_power, without the rest of sr_power. */
static sr_scalar whole_power(sr_graph *graph, sr_scalar base, int exponent)
{
    sr_scalar product = {.constant = 1};
    for (; exponent; exponent /= 2, base = multiply(graph, base, base))
        if (exponent % 2)
            product = multiply(graph, product, base);
    return product;
}

static sr_inputs own_reads(const sr_graph_node *node)
{
    if (node->operation == SR_OP_INPUT)
        return SR_READS(node->immediate.word);
    return node->operation == SR_OP_NOISE || node->operation == SR_OP_RANDOM_SHARED ? SR_READS_SEED : 0;
}

static sr_scalar scalar_operation(sr_graph *graph, sr_graph_node node)
{
    const sr_scalar a = node.operand[0], b = node.operand[1], c = node.operand[2];
    node.reads = own_reads(&node) | reads_of(graph, node.operand);
    if (!node.reads)
        return (sr_scalar){.constant =
                               sr_operate(node.operation, a.constant, b.constant, c.constant, node.immediate, 0, 0)};
    if (node.reads & ~graph->allowed & SR_READS_SEED)
        return refuse_randomness(graph).part[0];
    if (node.operation == SR_OP_POWER && !b.node && b.constant >= 0 && sr_is_small_whole(b.constant))
        return whole_power(graph, a, (int)b.constant);

    const sr_bounds operands[3] = {sr_bounds_of(graph, a), sr_bounds_of(graph, b), sr_bounds_of(graph, c)};
    const int unchanged = unchanged_operand(node.operation, operands[0], operands[1], operands[2]);
    if (unchanged >= 0)
        return node.operand[unchanged];
    node.bounds = node.operation == SR_OP_MULTIPLY && same_scalar(a, b)
                      ? sr_square_bounds(operands[0])
                      : sr_operation_bounds(node.operation, operands, node.immediate);
    if (within(node.bounds, node.bounds.low, node.bounds.low))
        return (sr_scalar){.constant = node.bounds.low};
    return intern(graph, node);
}

sr_term sr_apply(sr_graph *graph, sr_operation operation, sr_immediate immediate, const sr_term operands[3])
{
    sr_term result = {.width = 1};
    for (int i = 0; i < 3; i++)
        result.width = sr_max_int(result.width, operands[i].width);
    for (int part = 0; part < result.width && !graph->failed; part++) {
        sr_graph_node node = {.operation = operation, .immediate = immediate};
        for (int i = 0; i < 3; i++)
            node.operand[i] = sr_component(operands[i], part).part[0];
        result.part[part] = scalar_operation(graph, node);
    }
    return result;
}

sr_term sr_vector(sr_graph *graph, const sr_term *components, size_t count)
{
    if (count < 1 || count > 3)
        return sr_graph_fail(graph, "a vector or colour has at most 3 components and at least 1, not %zu", count);
    sr_term vector = {.width = (int)count};
    for (size_t i = 0; i < count; i++) {
        if (components[i].width != 1)
            return sr_graph_fail(graph, "each component must be one number; to choose among vectors or colours "
                                        "write {pick: [...]}, and to pass through them {over_life: [...]}");
        vector.part[i] = components[i].part[0];
    }
    return vector;
}

sr_term sr_read(sr_graph *graph, sr_input first, int width, const char *name)
{
    if (!(graph->allowed & SR_READS(first)))
        return first == SR_IN_KEY
                   ? refuse_randomness(graph)
                   : sr_graph_fail(graph, "\"%s\" cannot read \"%s\": %s", graph->subject, name, graph->restriction);
    sr_term term = {.width = width};
    for (int i = 0; i < width; i++)
        term.part[i] = scalar_operation(graph, (sr_graph_node){SR_OP_INPUT, .immediate.word = first + (uint32_t)i});
    return term;
}

sr_term sr_random_term(sr_graph *graph)
{
    graph->salt = sr_hash(graph->salt, 0);
    return sr_apply(graph, SR_OP_RANDOM, (sr_immediate){.word = graph->salt},
                    (const sr_term[3]){sr_read(graph, SR_IN_KEY, 1, "rand")});
}
