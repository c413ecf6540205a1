#include "scene/form_parts.h"

#include <stdio.h>

sr_scoped sr_form_resolved(sr_graph *graph, sr_scoped bound)
{
    sr_scoped target = bound;
    if (bound.node && !sr_resolve(&target, graph->error))
        graph->failed = true;
    return graph->failed ? bound : target;
}

float sr_form_constant(sr_compiler *compiler, sr_graph *graph, sr_scoped from, const char *what)
{
    const sr_term term = sr_compile_term(compiler, from, 0);
    if (term.width != 1 || !sr_is_constant(term) || !isfinite(term.part[0].constant))
        sr_graph_fail(sr_graph_at(graph, from.node->where), "%s must be one constant number", what);
    return term.part[0].constant;
}

float sr_form_option(sr_compiler *compiler, sr_graph *graph, sr_scoped map, const char *key, float otherwise)
{
    const sr_scoped option = sr_form_member(map, key);
    char what[32];
    snprintf(what, sizeof what, "\"%s\"", key);
    return option.node ? sr_form_constant(compiler, graph, option, what) : otherwise;
}

sr_term sr_form_number(sr_compiler *compiler, sr_graph *graph, sr_scoped map, const char *key, float otherwise)
{
    const sr_scoped option = sr_form_member(map, key);
    if (!option.node)
        return sr_number(otherwise);
    const sr_term term = sr_compile_term(compiler, option, sr_hash_text(graph->salt, key));
    return term.width == 1 ? term
                           : sr_graph_fail(sr_graph_at(graph, option.node->where),
                                           "\"%s\" takes one number, not a vector or colour", key);
}

const sr_ease *sr_form_ease(sr_graph *graph, sr_scoped map, const sr_ease *otherwise)
{
    const sr_node *name = sr_form_resolved(graph, sr_form_member(map, "ease")).node;
    return name ? sr_find_ease(sr_graph_at(graph, name->where), name->text) : otherwise;
}

sr_term sr_form_time(sr_graph *graph, sr_scoped map)
{
    const sr_term own = sr_read(graph, SR_IN_T, 1, "t");
    const sr_node *clock = sr_form_resolved(graph, sr_form_member(map, "clock")).node;
    if (!clock || sr_same_name(clock->text, "scene"))
        return own;
    return sr_same_name(clock->text, "clip")
               ? SR_DO(graph, CLIP_TIME, own)
               : sr_graph_fail(sr_graph_at(graph, clock->where), "\"clock\" is \"scene\" or \"clip\"");
}

sr_term sr_form_clock(sr_compiler *compiler, sr_graph *graph, sr_scoped map)
{
    if (sr_node_get(map.node, "over") && sr_node_get(map.node, "clock"))
        return sr_graph_fail(graph, "\"over\" and \"clock\" both say what it runs by; keep one");
    const sr_term now =
        sr_node_get(map.node, "over") ? sr_form_number(compiler, graph, map, "over", 0) : sr_form_time(graph, map);
    return SR_DO(graph, SUBTRACT, now, sr_form_number(compiler, graph, map, "start", 0));
}
