#include "cli/command.h"

#include "media/protect.h"
#include "media/sink.h"

#include <stdio.h>
#include <string.h>

const sr_command *const sr_commands[] = {
    &sr_command_render,     &sr_command_edit,
    &sr_command_info,       &sr_command_dump,
    &sr_command_convert,    &sr_command_check,
    &sr_command_compare,    &sr_command_join,
    &sr_command_list,       &sr_command_new,
    &sr_command_help,       &sr_command_schema,
    &sr_command_completion, NULL,
};

const sr_command *sr_command_find(const char *name)
{
    for (const sr_command *const *command = sr_commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static void release_scene(void *object)
{
    sr_scene *scene = object;
    sr_scene_free(&scene);
}

void sr_command_protect_source(const char *operand)
{
    sr_protect_input(strcmp(operand, "-") == 0 ? "/dev/stdin" : operand, "the scene");
}

void sr_command_accept(const sr_scene_facts *facts)
{
    for (size_t i = 0; i < facts->warning_count; i++)
        fprintf(stderr, "sparkreel: warning: %s\n", facts->warnings[i]);
    for (size_t i = 0; i < facts->input_count; i++)
        sr_protect_input(facts->inputs[i], "a file that the scene reads");
}

const sr_scene *sr_command_scene(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    sr_scene *scene = sr_scene_load(arguments->operand, &arguments->scene, error);
    if (!scene)
        return NULL;
    sr_arena_adopt(arena, scene, release_scene);
    sr_command_protect_source(arguments->operand);
    sr_command_accept(sr_scene_describe(scene));
    return scene;
}

const char *sr_command_default_output(sr_arena *arena, const sr_scene_facts *facts, const char *ending)
{
    char *path = sr_arena_printf(arena, "output/%s%s", facts->name, ending);
    if (sr_sink_is_sequence(path))
        for (char *sign = path; (sign = strpbrk(sign, "#%"));)
            *sign = '_';
    return path;
}

static void release_pool(void *object)
{
    sr_pool *pool = object;
    sr_pool_free(&pool);
}

sr_pool *sr_command_pool(sr_arena *arena, const sr_arguments *arguments)
{
    sr_pool *pool = sr_pool_new(arguments->threads);
    sr_arena_adopt(arena, pool, release_pool);
    return pool;
}
