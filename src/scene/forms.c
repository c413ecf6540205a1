#include "scene/forms.h"

#include "value/curve.h"

#include <stdlib.h>
#include <strings.h>

typedef enum { OVER_LIFE, OVER_TIME, OVER_ANYTHING } curve_axis;

/* Refuses any key of the map but `own` and `options`. */
static void check_keys(sr_graph *graph, const sr_node *map, const char *own, const char *const *options)
{
    for (size_t i = 0; i < map->count && !graph->failed; i++) {
        const sr_node *entry = map->items[i];
        sr_suggestion suggestion = {.typed = entry->key};
        bool known = strcasecmp(entry->key, own) == 0;
        for (const char *const *option = options; *option; option++) {
            known = known || strcasecmp(entry->key, *option) == 0;
            sr_suggest(&suggestion, *option);
        }
        if (!known)
            sr_graph_fail(sr_graph_at(graph, entry->key_where), "unknown key \"%s\" beside \"%s\"%s", entry->key, own,
                          sr_suggestion_hint(&suggestion));
    }
}

/* A choice is a curve that holds each option for its share of a random number. */
static sr_term pick(sr_compiler *compiler, sr_graph *graph, sr_scoped map, sr_scoped body)
{
    const sr_scoped options = sr_form_resolved(graph, body),
                    weights = sr_form_resolved(graph, sr_form_member(map, "weights"));
    const size_t count = options.node->count;
    if (options.node->kind != SR_LIST || !count)
        return sr_graph_fail(graph, "\"pick\" takes a list of values, as in {pick: [red, gold]}");
    if (weights.node && (weights.node->kind != SR_LIST || weights.node->count != count))
        return sr_graph_fail(sr_graph_at(graph, weights.node->where), "\"weights\" must be a list of %zu numbers",
                             count);

    sr_stop *stops = sr_alloc(count, sizeof *stops);
    const sr_ease *hold = sr_find_ease(graph, "hold");
    size_t used = 0;
    float total = 0;
    for (size_t i = 0; i < count && !graph->failed; i++) {
        const float weight = weights.node ? sr_form_constant(compiler, graph, sr_form_item(weights, i), "a weight") : 1;
        if (weights.node && weight < 0)
            sr_graph_fail(sr_graph_at(graph, weights.node->items[i]->where), "a weight cannot be negative");
        const sr_term option =
            sr_compile_term(compiler, sr_form_item(options, i), sr_hash(graph->salt, (uint32_t)i + 1));
        if (weight > 0)
            stops[used++] = (sr_stop){total, option, hold};
        total += weight;
    }
    if (!used || isinf(total))
        sr_graph_fail(graph, "the weights must add up to a finite number above 0");
    for (size_t i = 0; i < used; i++)
        stops[i].at /= total;
    const sr_term choice = sr_curve_at(graph, (sr_curve){stops, used}, sr_random_term(graph));
    free(stops);
    return choice;
}

/* In a map of stops, the key says where; in a list, `at` does, or else they are spread evenly over 0..1. */
static float place_of(sr_compiler *compiler, sr_graph *graph, sr_scoped stops, size_t index, sr_scoped stated,
                      curve_axis axis)
{
    const sr_node *entry = stops.node->items[index];
    const sr_node key = {.kind = SR_SCALAR, .where = entry->key_where, .text = entry->key};
    if (stops.node->kind == SR_MAP)
        stated = (sr_scoped){&key, stops.scope};
    if (stated.node)
        return sr_form_constant(compiler, graph, stated, "the place of a stop");
    if (axis == OVER_TIME)
        sr_graph_fail(sr_graph_at(graph, entry->where),
                      "each key of \"over_time\" needs a time: write {0: a, 2: b} or [{at: 0, value: a}, ...]");
    return index ? (float)index / (float)(stops.node->count - 1) : 0;
}

static sr_stop read_stop(sr_compiler *compiler, sr_graph *graph, sr_scoped stops, size_t index, const sr_ease *ease,
                         curve_axis axis)
{
    static const char *const in_list[] = {"at", "ease", NULL}, *const in_map[] = {"ease", NULL};
    sr_scoped value = sr_form_item(stops, index), stated = {0};
    const sr_scoped entry = sr_form_resolved(graph, value);
    if (sr_node_get(entry.node, "value")) {
        check_keys(graph, entry.node, "value", stops.node->kind == SR_MAP ? in_map : in_list);
        ease = sr_form_ease(graph, entry, ease);
        stated = sr_form_member(entry, "at");
        value = sr_form_member(entry, "value");
    } else if (sr_node_get(entry.node, "at")) {
        sr_graph_fail(sr_graph_at(graph, entry.node->where), "this key needs a \"value\"");
    }
    const float place = place_of(compiler, graph, stops, index, stated, axis);
    return (sr_stop){place, sr_compile_term(compiler, value, sr_hash(graph->salt, (uint32_t)index + 1)), ease};
}

static sr_term curve(sr_compiler *compiler, sr_graph *graph, sr_scoped map, sr_scoped body, curve_axis axis, sr_term x)
{
    body = sr_form_resolved(graph, body);
    const size_t count = body.node->count;
    if (!count)
        return sr_graph_fail(sr_graph_at(graph, body.node->where),
                             "a curve takes a list or a map of stops, as in {0: 1, 1: 0}");
    const bool repeats = sr_form_option(compiler, graph, map, "repeat", 0) != 0;
    const sr_ease *ease = sr_form_ease(graph, map, sr_find_ease(graph, "linear"));

    sr_stop *stops = sr_alloc(count, sizeof *stops);
    for (size_t i = 0; i < count && !graph->failed; i++) {
        stops[i] = read_stop(compiler, graph, body, i, ease, axis);
        const sr_node *entry = body.node->items[i];
        sr_graph_at(graph, body.node->kind == SR_MAP ? entry->key_where : entry->where);
        if (axis == OVER_LIFE && (stops[i].at < 0 || stops[i].at > 1))
            sr_graph_fail(graph,
                          "\"over_life\" runs from 0 at birth to 1 at death, so it has no %g; for seconds, "
                          "write {over: age, curve: ...}",
                          stops[i].at);
        if (i && stops[i].at < stops[i - 1].at)
            sr_graph_fail(graph, "stops must be in rising order, but %g follows %g", stops[i].at, stops[i - 1].at);
    }
    const sr_term result = sr_curve_at(sr_graph_at(graph, map.node->where), (sr_curve){stops, count, repeats}, x);
    free(stops);
    return result;
}

static sr_term over_life(sr_compiler *compiler, sr_graph *graph, sr_scoped map, sr_scoped body)
{
    const sr_term age = sr_read(graph, SR_IN_AGE, 1, "age"), life = sr_read(graph, SR_IN_LIFE, 1, "life");
    return curve(compiler, graph, map, body, OVER_LIFE, SR_DO(graph, RAMP, age, sr_number(0), life));
}

static sr_term over_time(sr_compiler *compiler, sr_graph *graph, sr_scoped map, sr_scoped body)
{
    return curve(compiler, graph, map, body, OVER_TIME, sr_form_time(graph, map));
}

static sr_term over(sr_compiler *compiler, sr_graph *graph, sr_scoped map, sr_scoped body)
{
    const sr_scoped stops = sr_form_member(map, "curve");
    const sr_term x = sr_compile_term(compiler, body, graph->salt);
    if (x.width != 1)
        return sr_graph_fail(graph, "\"over\" takes one number, not a vector or colour");
    if (!stops.node)
        return sr_graph_fail(graph, "\"over\" needs a \"curve\" beside it, as in {over: speed, curve: {0: 1, 5: 2}}");
    return curve(compiler, graph, map, stops, OVER_ANYTHING, x);
}

/* sr_resolve has already replaced every whole selection. */
static sr_term by_case(sr_compiler *compiler, sr_graph *graph, sr_scoped map, sr_scoped body)
{
    (void)compiler, (void)map, (void)body;
    return sr_graph_fail(graph, "\"case\" needs a map \"of\" beside it, as in {case: $mood, of: {calm: 1, wild: 9}}");
}

const sr_form sr_forms[] = {
    {"pick", "one of a list, chosen once for the particle", {"weights"}, pick},
    {"case", "the value that a word, such as a param's text, selects", {"of", "else"}, by_case},
    {"over_life", "a curve from birth at 0 to death at 1", {"ease", "repeat"}, over_life},
    {"over_time", "keyframes in seconds", {"ease", "repeat", "clock"}, over_time},
    {"path",
     "a point that travels through others at even speed",
     {"duration", "speed", "start", "closed", "smooth", "repeat", "ease", "over", "clock"},
     sr_form_path},
    {"csv",
     "keyframes or a motion track from a file",
     {"column", "columns", "time", "fps", "start", "repeat", "ease", "over", "clock", "property"},
     sr_form_csv},
    /* Last, because other forms have an option of this name. */
    {"over", "a curve over any expression", {"curve", "ease", "repeat"}, over},
    {0},
};

static const sr_form *form_of(const sr_node *map)
{
    for (const sr_form *form = sr_forms; form->name; form++)
        if (sr_node_get(map, form->name))
            return form;
    return NULL;
}

bool sr_is_value_form(const sr_node *map)
{
    return form_of(map) != NULL;
}

static sr_term refuse_map(sr_graph *graph, const sr_node *map)
{
    for (size_t i = 0; i < map->count; i++) {
        sr_suggestion suggestion = {.typed = map->items[i]->key};
        for (const sr_form *form = sr_forms; form->name; form++)
            sr_suggest(&suggestion, form->name);
        if (suggestion.best)
            return sr_graph_fail(sr_graph_at(graph, map->items[i]->key_where), "unknown kind of value \"%s\"%s",
                                 suggestion.typed, sr_suggestion_hint(&suggestion));
    }
    return sr_graph_fail(graph, "this map is not a value; write a range as a..b, a vector as [x, y, z], or "
                                "{pick: [...]}, {over_life: ...} or {over_time: ...}");
}

sr_term sr_compile_form(sr_compiler *compiler, sr_graph *graph, sr_scoped map)
{
    const sr_form *form = form_of(map.node);
    if (!form)
        return refuse_map(graph, map.node);
    check_keys(graph, map.node, form->name, form->options);
    const sr_scoped body = sr_form_member(map, form->name);
    return form->build(compiler, sr_graph_at(graph, body.node->where), map, body);
}
