#include "base/text.h"
#include "cli/command.h"
#include "load/builtin.h"

#include <stdio.h>

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    (void)arena;
    const sr_builtin *builtin = sr_builtin_find(arguments->operand);
    if (builtin) {
        fwrite(builtin->text.data, 1, builtin->text.size, stdout);
        return true;
    }
    sr_suggestion suggestion = {.typed = arguments->operand};
    for (builtin = sr_builtins; builtin->name; builtin++)
        sr_suggest(&suggestion, builtin->name);
    return sr_usage_error(error, "no built-in effect is named \"%s\"%s", arguments->operand,
                          suggestion.best ? sr_suggestion_hint(&suggestion) : "; see sparkreel list");
}

const sr_command sr_command_new = {
    .name = "new",
    .operand = "NAME",
    .help = "print a built-in effect's YAML, to start a scene from",
    .run = run,
};
