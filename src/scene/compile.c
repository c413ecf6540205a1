#include "scene/compile.h"

#include "base/hash64.h"
#include "base/number.h"
#include "scene/forms.h"
#include "scene/param_cache.h"
#include "value/expression.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Work is counted in bytes of text, so that params which paste one another cannot multiply without end. */
enum { MAX_WORK = 1 << 24, WORK_PER_NODE = 8, MAX_PARAM_HOPS = 64 };

/* A param that this value has met, so that it is compiled once however often it is used. */
typedef struct {
    sr_scoped source;
    bool finished;
    uint32_t salt;
    sr_term term;
} known_param;

struct sr_compiler {
    sr_graph graph;
    SR_ARRAY(known_param) params;
    size_t work;
};

typedef struct {
    sr_compiler *compiler;
    const sr_scope *scope;
} name_context;

#define INPUTS(first, end) (SR_READS(end) - SR_READS(first))
#define RANDOM (SR_READS(SR_IN_KEY) | SR_READS_SEED)
#define BORN_WITH (RANDOM | SR_READS(SR_IN_T) | INPUTS(SR_IN_ID, SR_IN_POSITION) | INPUTS(SR_IN_SOURCE, SR_IN_VARIABLE))

static const struct {
    sr_inputs allowed;
    const char *restriction;
} stages[] = {
    [SR_AT_LOAD] = {0, "it is fixed when the scene is loaded, so it can use only numbers and constant params"},
    [SR_ONCE] = {RANDOM, "it is worked out once, so it can use only params and random numbers"},
    [SR_OVER_TIME] = {RANDOM | SR_READS(SR_IN_T),
                      "it belongs to no one particle, so it can use only t, params and random numbers"},
    [SR_AT_BIRTH] = {BORN_WITH, "it is fixed at birth, when there are only t, id, index, count, source, parent, "
                                "params and random numbers"},
    [SR_AFTER_PLACED] = {BORN_WITH | SR_READS_VECTOR(SR_IN_POSITION) | INPUTS(SR_IN_ORIGIN, SR_IN_SOURCE) |
                             SR_READS(SR_IN_LIFE) | INPUTS(SR_IN_VARIABLE, SR_INPUT_COUNT),
                         "it is fixed at birth, before the particle has an age or a velocity"},
    [SR_EACH_TICK] = {~(sr_inputs)0, ""},
    [SR_WHEN_DRAWN] = {~(sr_inputs)0, ""},
};

static sr_term compile_param(sr_compiler *self, const char *name, sr_scoped source, uint32_t salt)
{
    size_t index = 0;
    while (index < self->params.count && (self->params.items[index].source.node != source.node ||
                                          self->params.items[index].source.scope != source.scope))
        index++;
    if (index == self->params.count) {
        SR_PUSH(self->params, (known_param){source});
    } else {
        known_param *known = &self->params.items[index];
        if (!known->finished)
            return sr_graph_fail(&self->graph, "param \"%s\" is defined in terms of itself", name);
        if (known->salt == salt || !(sr_term_reads(&self->graph, known->term) & SR_READS(SR_IN_KEY)))
            return known->term;
        known->finished = false;
    }
    const sr_term term = sr_compile_term(self, source, salt);
    self->params.items[index] = (known_param){source, true, salt, term};
    return term;
}

static bool find_name(void *context, const char *name, sr_term *term)
{
    const name_context *self = context;
    int input = SR_IN_VARIABLE;
    for (size_t i = 0; i < self->scope->variable_count; i++) {
        const sr_variable *variable = &self->scope->variables[i];
        if (strcmp(variable->name, name) == 0) {
            *term = sr_read(&self->compiler->graph, (sr_input)input, variable->width, name);
            return true;
        }
        input += variable->width;
    }
    const sr_param *param = sr_find_param(self->scope, name);
    if (param)
        *term = compile_param(self->compiler, name, param->value, sr_hash_text('$', name));
    return param != NULL;
}

static void suggest_names(void *context, sr_suggestion *suggestion)
{
    const sr_scope *scope = ((const name_context *)context)->scope;
    for (size_t i = 0; i < scope->variable_count; i++)
        sr_suggest(suggestion, scope->variables[i].name);
    for (size_t i = 0; i < scope->param_count; i++)
        sr_suggest(suggestion, scope->params[i].name);
}

static sr_term compile_list(sr_compiler *self, sr_scoped from)
{
    sr_term components[3] = {0};
    for (size_t i = 0; i < from.node->count && i < SR_COUNT(components); i++)
        components[i] = sr_compile_term(self, (sr_scoped){from.node->items[i], from.scope},
                                        sr_hash(self->graph.salt, (uint32_t)i + 1));
    return sr_vector(&self->graph, components, from.node->count);
}

static sr_term compile_node(sr_compiler *self, sr_scoped from)
{
    sr_graph *graph = &self->graph;
    self->work += WORK_PER_NODE + strlen(from.node->text);
    if (self->work > MAX_WORK)
        return sr_graph_fail(graph, "this value is too long: with its params it comes to over %d MB", MAX_WORK >> 20);
    sr_scoped resolved = from;
    if (!sr_resolve(&resolved, graph->error)) {
        graph->failed = true;
        return sr_number(0);
    }
    if (resolved.node != from.node)
        return compile_param(self, from.node->kind == SR_MAP ? "case" : from.node->text + 1, resolved, graph->salt);
    if (from.node->kind == SR_MAP)
        return sr_compile_form(self, graph, from);
    if (from.node->kind == SR_LIST)
        return compile_list(self, from);
    name_context context = {self, from.scope};
    return sr_expression(graph, from.node->text, (sr_names){&context, find_name, suggest_names});
}

sr_term sr_compile_term(sr_compiler *compiler, sr_scoped from, uint32_t salt)
{
    sr_graph *graph = &compiler->graph;
    const sr_where outer_where = graph->where;
    const uint32_t outer_salt = graph->salt;
    const sr_image_context outer_images = graph->images;
    if (!sr_graph_enter(graph))
        return sr_number(0);
    graph->where = from.node->where;
    graph->salt = salt;
    graph->images = (sr_image_context){from.scope->store, from.node->base, from.scope->pixels};
    const sr_term term = compile_node(compiler, from);
    graph->where = outer_where;
    graph->salt = outer_salt;
    graph->images = outer_images;
    graph->depth--;
    return term;
}

static sr_term widen(sr_term term)
{
    return (sr_term){3, {sr_component(term, 0).part[0], sr_component(term, 1).part[0], sr_component(term, 2).part[0]}};
}

static sr_term fit_width(sr_graph *graph, const sr_key *key, sr_term term)
{
    switch (key->type) {
    case SR_PAIR:
        return term.width <= 2 ? term : sr_graph_fail(graph, "\"%s\" takes one number or a pair [a, b]", key->name);
    case SR_VECTOR:
        return term.width >= 2
                   ? widen(term)
                   : sr_graph_fail(graph, "\"%s\" takes a vector, [x, y, z] or [x, y], not one number", key->name);
    case SR_EXTENT:
        return widen(term);
    case SR_COLOR:
        return term.width != 2
                   ? widen(term)
                   : sr_graph_fail(graph, "\"%s\" takes a colour: a name, \"#rrggbb\" or [r, g, b]", key->name);
    default:
        return term.width == 1 ? term
                               : sr_graph_fail(graph, "\"%s\" takes one number, not a vector or colour%s", key->name,
                                               term.width == 2 ? "; a range is written a..b" : "");
    }
}

static bool is_ranged(const sr_key *key)
{
    return key->min != 0 || key->max != 0;
}

/* A number that has been rounded to a float is held to limits that are rounded likewise. */
static bool check_constant(const sr_key *key, double number, bool rounded, sr_where where, sr_error *error)
{
    if (!isfinite(number))
        return sr_fail(error, SR_BAD_INPUT, where, "\"%s\" comes to %s", key->name,
                       isnan(number) ? "no number, as 0 / 0 and sqrt(-1) do"
                                     : "infinity; look for a division by 0 or a number that is too large");
    const bool low = number < (rounded ? (float)key->min : key->min);
    const bool high = number > (rounded ? (float)key->max : key->max);
    if (is_ranged(key) && (low || high))
        return sr_fail(error, SR_BAD_INPUT, where, "\"%s\" must be at %s %.10g, not %.*g", key->name,
                       low ? "least" : "most", low ? key->min : key->max, rounded ? 7 : 15, number);
    return true;
}

static bool compile_value(const sr_key *key, sr_scoped from, const char *path, sr_value *value, sr_error *error)
{
    sr_compiler self = {.graph = {.arena = from.scope->arena,
                                  .error = error,
                                  .allowed = stages[key->when].allowed,
                                  .subject = key->name,
                                  .restriction = stages[key->when].restriction,
                                  .loops = from.scope->loops,
                                  .where = from.node->where,
                                  .music = from.scope->music}};
    sr_graph *graph = &self.graph;
    graph->endless = key->type == SR_NUMBER && isinf(key->max) && key->unit && strcmp(key->unit, "s") == 0;
    const bool endless = graph->endless && strcasecmp(from.node->text, "forever") == 0;
    const sr_term term =
        endless ? sr_number(INFINITY) : fit_width(graph, key, sr_compile_term(&self, from, sr_hash_text(0, path)));
    bool ok = !graph->failed;
    for (int part = 0; ok && !endless && part < term.width; part++)
        ok = term.part[part].node || check_constant(key, term.part[part].constant, true, from.node->where, error);
    ok = ok && sr_assemble(graph, term, is_ranged(key) ? (float)key->min : -INFINITY,
                           is_ranged(key) ? (float)key->max : INFINITY, value);
    free(graph->nodes.items);
    free(self.params.items);
    return ok;
}

bool sr_compile(const sr_key *key, sr_scoped from, const char *path, sr_value *value, sr_error *error)
{
    const sr_scope *scope = from.scope;
    /* A default's node has no key, and does not last. Variables hide params. */
    if (!scope->cache || !scope->cache->open || !from.node->key || scope->variable_count)
        return compile_value(key, from, path, value, error);
    sr_cache_miss miss;
    const sr_cache_key subject = {
        scope->cache->open, from.node, {sr_fold_text(sr_fold_text(0, path), key->name), key->type, key->when}};
    const sr_value *known = sr_param_cache_find(scope, subject, &miss);
    if (known) {
        *value = *known;
        return true;
    }
    const bool ok = compile_value(key, from, path, value, error);
    sr_param_cache_close(scope, miss, ok ? value : NULL, sizeof *value);
    return ok;
}

/* The shortest decimal that the float stands for, so that 1 / 10 falls on the same frame as 0.1. */
static double as_written(float number)
{
    char text[32];
    for (int digits = 1; digits < 9 && number != sr_round(number); digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        double decimal = 0;
        if (sr_plain_number(text, &decimal) && (float)decimal == number)
            return decimal;
    }
    return number;
}

bool sr_compile_real(const sr_key *key, sr_scoped from, double *number, sr_error *error)
{
    sr_scoped source = from;
    for (int hops = 0; hops < MAX_PARAM_HOPS; hops++) {
        if (!sr_resolve(&source, error))
            return false;
        if (sr_plain_number(source.node->text, number))
            return check_constant(key, *number, false, from.node->where, error);
        const sr_param *param = sr_find_param(source.scope, source.node->text);
        if (!param)
            break;
        source = param->value;
    }
    const sr_key constant = {
        .name = key->name, .type = SR_NUMBER, .when = SR_AT_LOAD, .min = key->min, .max = key->max};
    sr_value value;
    if (!sr_compile(&constant, from, "", &value, error))
        return false;
    *number = as_written(value.low[0]);
    return true;
}
