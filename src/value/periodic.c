#include "value/periodic.h"

#include "value/expression.h"

#include <stdlib.h>

static bool is_input(const sr_graph *graph, sr_scalar scalar, sr_input input)
{
    const sr_graph_node *node = &graph->nodes.items[scalar.node];
    return scalar.node && node->operation == SR_OP_INPUT && node->immediate.word == input;
}

/* The node through which the terms read time, or 0 if they do not. That is t, unless they read only `t - age`: the time
 * of birth, which must stay the same all through a particle's life. What is periodic already does not count. */
static uint32_t find_time(const sr_graph *graph, const sr_term *terms, size_t count)
{
    if (!graph->loops || !graph->nodes.count)
        return 0;
    bool *used = sr_alloc(graph->nodes.count, sizeof *used);
    for (size_t i = 0; i < 3 * count; i++)
        used[terms[i / 3].part[i % 3].node] = true;
    uint32_t time = 0, birth = 0;
    for (uint32_t i = (uint32_t)graph->nodes.count; i-- > 1;) {
        const sr_graph_node *node = &graph->nodes.items[i];
        if (!used[i] || node->operation == SR_OP_WRAP)
            continue;
        if (is_input(graph, (sr_scalar){i}, SR_IN_T))
            time = i;
        else if (node->operation == SR_OP_SUBTRACT && is_input(graph, node->operand[0], SR_IN_T) &&
                 is_input(graph, node->operand[1], SR_IN_AGE))
            birth = i;
        else
            for (int k = 0; k < 3; k++)
                used[node->operand[k].node] = true;
    }
    free(used);
    return time ? time : birth;
}

/* Builds the terms again with `with` in place of one node. */
static void substitute(sr_graph *graph, sr_term *terms, size_t count, uint32_t replaced, sr_term with)
{
    const size_t known = graph->nodes.count;
    sr_scalar *copies = sr_alloc(known, sizeof *copies);
    bool *used = sr_alloc(known, sizeof *used);
    for (size_t i = 0; i < 3 * count; i++)
        used[terms[i / 3].part[i % 3].node] = true;
    for (size_t i = known; i-- > replaced;)
        for (int k = 0; used[i] && k < 3; k++)
            used[graph->nodes.items[i].operand[k].node] = true;
    for (uint32_t i = 1; i < known; i++) {
        const sr_graph_node node = graph->nodes.items[i];
        copies[i] = i == replaced ? with.part[0] : (sr_scalar){i};
        if (i <= replaced || !used[i] || node.operation == SR_OP_INPUT || node.operation == SR_OP_WRAP)
            continue;
        sr_term operands[3];
        for (int k = 0; k < 3; k++)
            operands[k] = (sr_term){1, {node.operand[k].node ? copies[node.operand[k].node] : node.operand[k]}};
        copies[i] = sr_apply(graph, node.operation, node.immediate, operands).part[0];
    }
    for (size_t i = 0; i < 3 * count; i++) {
        sr_scalar *part = &terms[i / 3].part[i % 3];
        *part = part->node ? copies[part->node] : *part;
    }
    free(copies);
    free(used);
}

sr_term sr_periodic_time(sr_graph *graph, sr_term term)
{
    const uint32_t time = find_time(graph, &term, 1);
    if (time)
        substitute(graph, &term, 1, time, SR_DO(graph, WRAP, (sr_term){1, {{time}}}));
    return term;
}

sr_term sr_periodic_noise(sr_graph *graph, const sr_term place[3])
{
    const uint32_t time = find_time(graph, place, 3);
    if (!time)
        return SR_DO(graph, NOISE, place[0], place[1], place[2]);
    const sr_term wrapped = SR_DO(graph, WRAP, (sr_term){1, {{time}}}), period = SR_DO(graph, PERIOD, wrapped);
    sr_term now[3] = {place[0], place[1], place[2]}, before[3] = {place[0], place[1], place[2]}, gap = sr_number(0);
    substitute(graph, now, 3, time, wrapped);
    substitute(graph, before, 3, time, SR_DO(graph, SUBTRACT, wrapped, period));
    for (int axis = 0; axis < 3; axis++)
        if (place[axis].width)
            gap = sr_formula(graph, "sum, a, b", "sum + (a - b) ^ 2", (const sr_term[]){gap, now[axis], before[axis]});
    const sr_term share =
        sr_formula(graph, "x, period", "0 < period ? x / period : 0", (const sr_term[]){wrapped, period});
    const sr_term parts[] = {SR_DO(graph, NOISE, now[0], now[1], now[2]),
                             SR_DO(graph, CROSSFADE, SR_DO(graph, SUBTRACT, sr_number(1), share), gap),
                             SR_DO(graph, NOISE, before[0], before[1], before[2]), SR_DO(graph, CROSSFADE, share, gap)};
    return sr_formula(graph, "a, u, b, v", "clamp(a * u + b * v, -1, 1)", parts);
}
