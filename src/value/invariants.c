#include "value/invariants.h"

#include "base/hash64.h"

#include <stdlib.h>

#define CHANGING                                                                                                   \
    (SR_READS(SR_IN_T) | SR_READS(SR_IN_AGE) | SR_READS_VECTOR(SR_IN_POSITION) | SR_READS_VECTOR(SR_IN_VELOCITY) | \
     (SR_READS(SR_INPUT_COUNT) - SR_READS(SR_IN_VARIABLE)))

typedef struct {
    uint64_t identity;
    bool costly, needed, must_run;
} node_info;

/* Anything less is quicker to work out than to fetch from memory. */
static bool is_costly(const sr_graph_node *node)
{
    return !(node->reads & CHANGING) &&
           (node->operation == SR_OP_NOISE || node->operation == SR_OP_POWER || node->operation == SR_OP_SAMPLE ||
            node->operation == SR_OP_ATAN2 || node->operation == SR_OP_LOG || node->operation == SR_OP_TO_SRGB);
}

static node_info examine(const sr_graph_node *node, const node_info *earlier)
{
    node_info found = {sr_fold(sr_fold(0, node->operation), node->immediate.word), is_costly(node)};
    found.identity =
        sr_fold(sr_fold(found.identity, (uintptr_t)node->immediate.table), (uintptr_t)node->immediate.image);
    for (int i = 0; i < 3; i++) {
        const sr_scalar operand = node->operand[i];
        found.identity =
            sr_fold(found.identity, operand.node ? earlier[operand.node].identity : sr_bits(operand.constant));
        found.costly |= earlier[operand.node].costly;
    }
    return found;
}

sr_invariants sr_find_invariants(const sr_graph *graph, sr_term term, bool checked)
{
    const sr_graph_node *nodes = graph->nodes.items;
    sr_invariants parts = {0};
    bool any = false;
    for (size_t i = 1; graph->allowed & SR_READS(SR_IN_AGE) && i < graph->nodes.count; i++)
        any |= is_costly(&nodes[i]);
    if (!any)
        return parts;
    node_info *found = sr_alloc(graph->nodes.count, sizeof *found);
    for (size_t i = 1; i < graph->nodes.count; i++)
        found[i] = examine(&nodes[i], found);
    for (int part = 0; part < term.width; part++) {
        found[term.part[part].node].needed = true;
        found[term.part[part].node].must_run = checked;
    }
    for (size_t i = graph->nodes.count; i-- > 1 && parts.count < SR_MAX_MEMOS;) {
        if (!found[i].needed || !found[i].costly)
            continue;
        if (!(nodes[i].reads & CHANGING) && !found[i].must_run) {
            parts.node[parts.count] = (uint32_t)i;
            parts.identity[parts.count++] = found[i].identity;
        } else {
            for (int k = 0; k < 3; k++)
                found[nodes[i].operand[k].node].needed = true;
        }
    }
    free(found);
    return parts;
}
