#include "scene/compile.h"

#include "base/text.h"
#include "scene/bind.h"
#include "scene/param_cache.h"

#include <ctype.h>
#include <string.h>

enum { MAX_PARAMS = 1000, LONGEST_CHAIN = 64, MOST_CASES_NAMED = 20 };

bool sr_is_name(const char *text)
{
    if (!isalpha((unsigned char)*text) && *text != '_')
        return false;
    while (isalnum((unsigned char)*text) || *text == '_')
        text++;
    return !*text;
}

const sr_param *sr_find_param(const sr_scope *scope, const char *name)
{
    for (size_t i = 0; i < scope->param_count; i++)
        if (*scope->params[i].name == *name && strcmp(scope->params[i].name, name) == 0) {
            if (scope->cache && scope->cache->reads)
                scope->cache->reads[i] = true;
            return &scope->params[i];
        }
    return NULL;
}

static const sr_param *require_param(const sr_scope *scope, const char *name, sr_where where, sr_error *error)
{
    const sr_param *param = sr_find_param(scope, name);
    if (param)
        return param;
    sr_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < scope->param_count; i++)
        sr_suggest(&suggestion, scope->params[i].name);
    return sr_fail_null(error, SR_BAD_INPUT, where, "unknown param \"%s\"%s", name,
                        suggestion.best ? sr_suggestion_hint(&suggestion)
                                        : "; a scene declares its params under \"params\"");
}

static bool choose_case(sr_scoped *bound, const sr_node *word, sr_scoped of, sr_error *error)
{
    const sr_node *map = bound->node, *cases = of.node, *otherwise = sr_node_get(map, "else");
    if (map->count > 2U + (otherwise != NULL) || cases->kind != SR_MAP || !cases->count)
        return sr_fail(error, SR_BAD_INPUT, map->where,
                       "\"case\" needs a map \"of\" beside it, and takes nothing more but \"else\", as in "
                       "{case: $mood, of: {calm: 1, wild: 9}}");
    const sr_node *chosen = sr_node_get(cases, word->text);
    *bound = chosen ? (sr_scoped){chosen, of.scope} : (sr_scoped){otherwise, bound->scope};
    if (bound->node)
        return true;
    const char *words = cases->items[0]->key;
    for (size_t i = 1; i < cases->count && i < MOST_CASES_NAMED; i++)
        words = sr_arena_printf(bound->scope->arena, "%s, %s", words, cases->items[i]->key);
    return sr_fail(error, SR_BAD_INPUT, word->where, "\"%s\" is not one of: %s", word->text, words);
}

static bool is_param_reference(const sr_node *node)
{
    return node->text[0] == '$' && sr_is_name(node->text + 1);
}

/* A map of names may well hold one called "case". */
static bool is_selection(const sr_node *node)
{
    return node->kind == SR_MAP && sr_node_get(node, "case") && sr_node_get(node, "of");
}

static bool follow(sr_scoped *bound, bool as_text, int *steps, sr_error *error);

/* The word may come of a param that is also drawn as text, and so be no YAML. */
static bool follow_word(sr_scoped *word, int *steps, sr_error *error)
{
    if (!follow(word, true, steps, error))
        return false;
    const sr_scoped typed = *word;
    if (!typed.node->verbatim || is_selection(typed.node))
        return follow(word, false, steps, error);
    if (!(follow(word, false, steps, &(sr_error){0}) && word->node->kind == SR_SCALAR))
        *word = (sr_scoped){&typed.node->verbatim->text, typed.scope};
    return true;
}

/* A selection's word counts toward the same `steps`, since it too can lead round in a circle. With `as_text`, it
 * stops at a value that has a verbatim form. */
static bool follow(sr_scoped *bound, bool as_text, int *steps, sr_error *error)
{
    const sr_node *start = bound->node;
    while (bound->node) {
        const sr_verbatim *verbatim = bound->node->verbatim;
        if (verbatim && (as_text || bound->node == &verbatim->text))
            break;
        if (verbatim && verbatim->fault) {
            if (error->status == SR_OK)
                *error = *verbatim->fault;
            return false;
        }
        if (is_selection(bound->node)) {
            sr_scoped word = {sr_node_get(bound->node, "case"), bound->scope};
            sr_scoped of = {sr_node_get(bound->node, "of"), bound->scope};
            if (!follow_word(&word, steps, error) || !follow(&of, false, steps, error) ||
                !choose_case(bound, word.node, of, error))
                return false;
            continue;
        }
        if (!is_param_reference(bound->node))
            break;
        if ((*steps)++ >= LONGEST_CHAIN)
            return sr_fail(error, SR_BAD_INPUT, start->where,
                           "%s leads round in a circle, or through more than %d params; give one of them a value",
                           is_param_reference(start) ? start->text : bound->node->text, LONGEST_CHAIN);
        const sr_param *param = require_param(bound->scope, bound->node->text + 1, bound->node->where, error);
        if (!param)
            return false;
        *bound = param->value;
    }
    return true;
}

bool sr_resolve(sr_scoped *bound, sr_error *error)
{
    int steps = 0;
    return follow(bound, false, &steps, error);
}

static bool is_map_of(const sr_key *keys, sr_scoped bound)
{
    return keys && sr_resolve(&bound, &(sr_error){0}) && bound.node->kind == SR_MAP && sr_has_any_key(keys, bound.node);
}

bool sr_resolve_text(sr_scoped *bound, const sr_key *keys, sr_error *error)
{
    int steps = 0;
    if (!follow(bound, true, &steps, error))
        return false;
    if (!bound->node || !bound->node->verbatim || is_map_of(keys, *bound))
        return sr_resolve(bound, error);
    bound->node->verbatim->taken = true;
    bound->node = &bound->node->verbatim->text;
    return true;
}

static bool check_map(const sr_node *node, const char *name, sr_error *error)
{
    return sr_node_is_empty(node) || node->kind == SR_MAP ||
           sr_fail(error, SR_BAD_INPUT, node->where, "\"%s\" is a map of names and values, as in {tint: orange}", name);
}

bool sr_refuse_local(const char *name, sr_where where, sr_error *error)
{
    return sr_fail(error, SR_BAD_INPUT, where,
                   "\"%s\" is local to the scene and cannot be set; \"sparkreel info\" lists the params that can",
                   name);
}

bool sr_scope_params(sr_scope *scope, const sr_node *params, const sr_node *locals, sr_scoped set, sr_error *error)
{
    if (!sr_resolve(&set, error) || !check_map(params, "params", error) || !check_map(locals, "locals", error) ||
        !check_map(set.node, "set", error))
        return false;
    const size_t settable = params ? params->count : 0, count = settable + (locals ? locals->count : 0);
    if (count > MAX_PARAMS)
        return sr_fail(error, SR_BAD_INPUT, (settable > MAX_PARAMS ? params : locals)->where,
                       "there are more than the limit of %d params and locals", MAX_PARAMS);

    sr_param *all = sr_arena_alloc(scope->arena, count, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        const sr_node *node = i < settable ? params->items[i] : locals->items[i - settable];
        if (!sr_is_name(node->key))
            return sr_fail(error, SR_BAD_INPUT, node->key_where,
                           "\"%s\" cannot name a param; use letters, digits and _, with no digit first", node->key);
        for (size_t k = 0; i >= settable && k < settable; k++)
            if (strcmp(all[k].name, node->key) == 0)
                return sr_fail(error, SR_BAD_INPUT, node->key_where, "\"%s\" is both a param and a local; keep one",
                               node->key);
        all[i] = (sr_param){node->key, {node, scope}};
    }
    scope->params = all;
    scope->param_count = count;
    scope->local_count = count - settable;

    for (size_t i = 0; set.node && i < set.node->count; i++) {
        const sr_node *node = set.node->items[i];
        const sr_param *param = require_param(scope, node->key, node->key_where, error);
        if (!param)
            return false;
        if (param >= all + settable)
            return sr_refuse_local(node->key, node->key_where, error);
        all[param - all].value = (sr_scoped){node, set.scope};
    }
    for (size_t i = 0; i < count; i++) {
        sr_scoped value = all[i].value;
        int steps = 0;
        if (!follow(&value, true, &steps, error))
            return false;
    }
    return true;
}
