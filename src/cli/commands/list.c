#include "cli/command.h"
#include "load/builtin.h"
#include "scene/yaml.h"

#include <stdio.h>
#include <string.h>

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    (void)arguments;
    int widest = 0;
    for (const sr_builtin *builtin = sr_builtins; builtin->name; builtin++)
        if ((int)strlen(builtin->name) > widest)
            widest = (int)strlen(builtin->name);
    for (const sr_builtin *builtin = sr_builtins; builtin->name; builtin++) {
        const sr_node *root = sr_yaml_read(arena, builtin->text, builtin->name, error);
        if (!root)
            return false;
        const sr_node *description = sr_node_get(root, "description");
        const char *text = description ? description->text : "";
        printf("%-*s  %.*s\n", widest, builtin->name, (int)strcspn(text, "\n"), text);
    }
    return true;
}

const sr_command sr_command_list = {.name = "list", .help = "show the built-in effects", .run = run};
