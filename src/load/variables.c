#include "load/variables.h"

#include <stdlib.h>

/* A vector takes three columns. A name that every particle has a column for already gives way. */
static const char *column_name(sr_arena *arena, const sr_variable *variable, int part)
{
    static const char *const fixed[] = {"x", "y", "z", "vx", "vy", "vz", "size", "angle", "r", "g", "b", "a"};
    if (variable->width > 1)
        return sr_arena_printf(arena, "%s.%c", variable->name, "xyz"[part]);
    for (size_t i = 0; i < SR_COUNT(fixed); i++)
        if (strcmp(fixed[i], variable->name) == 0)
            return sr_arena_printf(arena, "rules.%s", variable->name);
    return variable->name;
}

static size_t find(const char *const *names, size_t count, const char *name)
{
    size_t column = 0;
    while (column < count && strcmp(names[column], name) != 0)
        column++;
    return column;
}

void sr_variables_list(sr_scene *scene)
{
    SR_ARRAY(const char *) names = {0};
    for (size_t i = 0; i < scene->emitter_count; i++) {
        const sr_scope *scope = &scene->emitters[i]->rules.scope;
        for (size_t v = 0; v < scope->variable_count; v++)
            for (int part = 0; part < scope->variables[v].width; part++) {
                const char *name = column_name(scene->arena, &scope->variables[v], part);
                if (find(names.items, names.count, name) == names.count)
                    SR_PUSH(names, name);
            }
    }
    sr_arena_adopt(scene->arena, names.items, free);
    scene->facts.variables = names.items;
    scene->facts.variable_count = names.count;
}

void sr_variables_columns(const sr_scene *scene, const sr_emitter *emitter, size_t columns[SR_MAX_VARIABLES])
{
    const sr_scope *scope = &emitter->rules.scope;
    sr_arena *scratch = sr_arena_new();
    for (size_t v = 0; v < scope->variable_count; v++)
        for (int part = 0; part < scope->variables[v].width; part++)
            *columns++ = find(scene->facts.variables, scene->facts.variable_count,
                              column_name(scratch, &scope->variables[v], part));
    sr_arena_free(&scratch);
}
