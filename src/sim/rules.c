#include "sim/rules.h"

#include "scene/compile.h"
#include "value/vocabulary.h"

#include <string.h>

const sr_key sr_rules_keys[] = {
    {"start", SR_RAW, offsetof(sr_rules, start),
     .help = "a map from each variable's name to its number or vector at birth"},
    {"per_second", SR_RAW, offsetof(sr_rules, per_second),
     .help = "a map from a variable, `position` or `velocity` to its rate of change"},
    {"substeps", SR_INTEGER, offsetof(sr_rules, substeps), .preset = "1", .min = 1, .max = 1000,
     .help = "Runge-Kutta steps in each tick"},
    {0},
};

static bool is_motion(const char *name)
{
    return strcmp(name, "position") == 0 || strcmp(name, "velocity") == 0;
}

static bool check_name(const sr_node *entry, sr_error *error)
{
    const char *name = entry->key;
    if (!sr_is_name(name))
        return sr_fail(error, SR_BAD_INPUT, entry->key_where,
                       "a variable's name is made of letters, digits and _, unlike \"%s\"", name);
    /* The music's names are younger than scenes that have a variable called `beat`, which comes first. */
    for (const sr_name *row = sr_builtin_names; row->name; row++)
        if (!row->build && strcmp(row->name, name) == 0)
            return sr_fail(
                error, SR_BAD_INPUT, entry->key_where, "\"%s\" already means something in expressions; %s", name,
                is_motion(name) ? "the emitter's own key gives its start" : "call the variable something else");
    return true;
}

static bool compile(const sr_node *entry, const sr_scope *scope, sr_type type, const char *group, sr_value *value,
                    sr_error *error)
{
    const sr_key key = {entry->key, type, .when = SR_EACH_TICK};
    return sr_bind_key(&key, value, (sr_scoped){entry, scope}, NULL,
                       sr_arena_printf(scope->arena, "rules.%s.%s", group, entry->key), error);
}

static sr_rule *find_rule(const sr_rules *rules, const char *name)
{
    for (size_t i = 0; i < rules->scope.variable_count; i++)
        if (strcmp(rules->scope.variables[i].name, name) == 0)
            return &rules->each[i];
    return NULL;
}

static bool declare(sr_rules *rules, sr_variable *variables, const sr_node *entry, bool starts, sr_error *error)
{
    if (!check_name(entry, error))
        return false;
    sr_rule rule = {rules->slots};
    int width = entry->kind == SR_LIST ? 3 : 1;
    if (starts) {
        if (!compile(entry, &rules->scope, SR_VECTOR, "start", &rule.start, &(sr_error){0}) &&
            !compile(entry, &rules->scope, entry->kind == SR_LIST ? SR_VECTOR : SR_NUMBER, "start", &rule.start, error))
            return false;
        width = rule.start.width;
        rule.late = rule.start.reads & (rules->late | SR_READS(SR_IN_LIFE) | SR_READS_VECTOR(SR_IN_VELOCITY));
    }
    if (rules->slots + width > SR_MAX_VARIABLES)
        return sr_fail(error, SR_BAD_INPUT, entry->key_where, "the variables pass the limit of %d numbers a particle",
                       SR_MAX_VARIABLES);
    if (rule.late)
        rules->late |= (SR_READS(width) - 1) << (SR_IN_VARIABLE + rule.slot);
    rules->slots += width;
    rules->each[rules->scope.variable_count] = rule;
    variables[rules->scope.variable_count++] = (sr_variable){entry->key, width};
    return true;
}

static bool find_map(sr_scoped *from, const char *key, sr_error *error)
{
    from->node = sr_node_get(from->node, key);
    if (!sr_resolve(from, error))
        return false;
    return sr_node_is_empty(from->node) || from->node->kind == SR_MAP ||
           sr_fail(error, SR_BAD_INPUT, from->node->where,
                   "\"%s\" takes a map, as in rules: {start: {heat: 1}, per_second: {heat: -2 * heat}}", key);
}

bool sr_rules_declare(sr_rules *rules, sr_scoped emitter, sr_error *error)
{
    rules->scope = *emitter.scope;
    if (!find_map(&emitter, "rules", error))
        return false;
    if (!emitter.node)
        return true;
    sr_scoped start = emitter, rates = emitter;
    if (!find_map(&start, "start", error) || !find_map(&rates, "per_second", error))
        return false;
    sr_variable *variables = sr_arena_alloc(rules->scope.arena, SR_MAX_VARIABLES, sizeof *variables);
    rules->each = sr_arena_alloc(rules->scope.arena, SR_MAX_VARIABLES, sizeof *rules->each);
    rules->scope.variables = variables;
    for (size_t i = 0; start.node && i < start.node->count; i++)
        if (!declare(rules, variables, start.node->items[i], true, error))
            return false;
    for (size_t i = 0; rates.node && i < rates.node->count; i++) {
        const sr_node *entry = rates.node->items[i];
        if (!is_motion(entry->key) && !find_rule(rules, entry->key) && !declare(rules, variables, entry, false, error))
            return false;
    }
    return true;
}

bool sr_rules_prepare(sr_rules *rules, bool pushed, sr_inputs force_reads, sr_error *error)
{
    sr_inputs changing = 0;
    for (size_t i = 0; rules->per_second.node && i < rules->per_second.node->count; i++) {
        const sr_node *entry = rules->per_second.node->items[i];
        sr_rule *rule = find_rule(rules, entry->key);
        sr_value *rate = rule ? &rule->rate : entry->key[0] == 'p' ? &rules->position : &rules->velocity;
        const sr_type type = !rule                                                   ? SR_VECTOR
                             : rules->scope.variables[rule - rules->each].width == 1 ? SR_NUMBER
                                                                                     : SR_EXTENT;
        if (!compile(entry, &rules->scope, type, "per_second", rate, error))
            return false;
        rules->reads |= rate->reads;
        rules->changes = true;
        if (rule)
            changing |= (SR_READS(rate->width) - 1) << (SR_IN_VARIABLE + rule->slot);
    }
    rules->moves = rules->position.width || rules->velocity.width || (force_reads & changing);
    rules->flows = rules->position.width && !pushed && !rules->velocity.width &&
                   !(rules->position.reads & SR_READS_VECTOR(SR_IN_VELOCITY));
    return true;
}

int sr_rules_find(const sr_rules *rules, const sr_variable *wanted)
{
    const sr_rule *rule = find_rule(rules, wanted->name);
    return rule && rules->scope.variables[rule - rules->each].width == wanted->width ? rule->slot : -1;
}
