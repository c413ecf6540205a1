/* {path: [...]}: a curve whose stops are a spline's points, each at its share of the length. */
#include "scene/form_parts.h"
#include "value/curve.h"
#include "value/spline.h"

#include <stdlib.h>

enum { DEFAULT_SECONDS = 5 };
static const float farthest = 1e12f; /* so that the squares of lengths stay finite */

static sr_vec read_point(sr_compiler *compiler, sr_graph *graph, sr_scoped from)
{
    const sr_term term = sr_compile_term(compiler, from, 0);
    const sr_vec point = {term.part[0].constant, term.part[1].constant, term.part[2].constant};
    if (term.width < 2 || !sr_is_constant(term))
        sr_graph_fail(sr_graph_at(graph, from.node->where), "each point of a path is a constant [x, y, z] or [x, y]; "
                                                            "to move or scatter a path, make it a param and add to it");
    else if (!(sr_length(point) <= farthest))
        sr_graph_fail(sr_graph_at(graph, from.node->where), "a point of a path must lie within %g of the origin",
                      farthest);
    return point;
}

static sr_term duration_of(sr_compiler *compiler, sr_graph *graph, sr_scoped map, float length)
{
    const sr_node *speed = sr_node_get(map.node, "speed"), *duration = sr_node_get(map.node, "duration");
    if (speed && duration)
        return sr_graph_fail(sr_graph_at(graph, speed->key_where), "a path takes \"duration\" or \"speed\", not both");
    const sr_node *given = speed ? speed : duration;
    if (!given)
        return sr_number(sr_node_get(map.node, "over") ? 1 : DEFAULT_SECONDS);
    const sr_term pace = sr_form_number(compiler, graph, map, given->key, 0);
    if (sr_is_constant(pace) && !(pace.part[0].constant > 0))
        return sr_graph_fail(sr_graph_at(graph, given->where), "\"%s\" must be above 0", given->key);
    return speed ? SR_DO(graph, DIVIDE, sr_number(length), pace) : pace;
}

/* From 0 at the first point to 1 at the last. */
static sr_term progress(sr_compiler *compiler, sr_graph *graph, sr_scoped map, float length, bool closed)
{
    const sr_term clock = sr_form_clock(compiler, graph, map);
    const sr_term laps = SR_DO(graph, DIVIDE, clock, duration_of(compiler, graph, map, length));
    const bool repeats = sr_form_option(compiler, graph, map, "repeat", closed) != 0;
    const sr_ease *ease = sr_form_ease(graph, map, sr_find_ease(graph, "linear"));
    const sr_stop ends[] = {{0, sr_number(0), ease}, {1, sr_number(1), ease}};
    return sr_curve_at(graph, (sr_curve){ends, 2, repeats}, laps);
}

static sr_term point_along(sr_graph *graph, const sr_spline *spline, sr_term share)
{
    const sr_ease *linear = sr_find_ease(graph, "linear");
    sr_stop *stops = sr_alloc(spline->count, sizeof *stops);
    for (size_t i = 0; i < spline->count; i++) {
        const sr_vec point = spline->points[i];
        stops[i] = (sr_stop){spline->shares[i], {3, {{0, point.x}, {0, point.y}, {0, point.z}}}, linear};
    }
    const sr_term result = sr_curve_at(graph, (sr_curve){stops, spline->count}, share);
    free(stops);
    return result;
}

sr_term sr_form_path(sr_compiler *compiler, sr_graph *graph, sr_scoped map, sr_scoped body)
{
    body = sr_form_resolved(graph, body);
    const size_t count = body.node->count;
    if (body.node->kind != SR_LIST || count < 2 || count > SR_MAX_SPLINE_POINTS)
        return sr_graph_fail(
            graph, "\"path\" takes a list of 2 to %d points, as in {path: [[0, 0], [1, 2], [3, 0]], duration: 4}",
            SR_MAX_SPLINE_POINTS);
    const bool smooth = sr_form_option(compiler, graph, map, "smooth", 1) != 0;
    const bool closed = sr_form_option(compiler, graph, map, "closed", 0) != 0;
    sr_arena *scratch = sr_arena_new();
    sr_vec *points = sr_arena_alloc(scratch, count, sizeof *points);
    for (size_t i = 0; i < count && !graph->failed; i++)
        points[i] = read_point(compiler, graph, sr_form_item(body, i));
    sr_term result = sr_number(0);
    if (!graph->failed) {
        const sr_spline spline = sr_spline_through(scratch, points, count, smooth, closed);
        result = point_along(graph, &spline, progress(compiler, graph, map, spline.length, closed));
    }
    sr_arena_free(&scratch);
    return result;
}
