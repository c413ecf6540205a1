#include "cli/help/usage.h"

#include <stdio.h>

const char *sr_option_help(const sr_option *option, const sr_command *command)
{
    if (option->letter == 'o' && command == &sr_command_convert)
        return "SCENE.yaml, or - for standard output";
    return option->letter == 'o' && command == &sr_command_join ? "the movie to make" : option->help;
}

static void print_options(const sr_command *command)
{
    for (const sr_option *option = NULL; (option = sr_next_option(option, command ? command->options : ~0U));) {
        int used = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        used += printf("--%s %s", option->name, option->value ? option->value : "");
        printf("%*s%s\n", SR_HELP_COLUMN - used, "", sr_option_help(option, command));
    }
}

static void print_overview(void)
{
    puts("Usage: sparkreel COMMAND [OPTION]...\n"
         "Renders particle effects to images and movies, with no display and no GPU.\n\nCommands:");
    for (const sr_command *const *each = sr_commands; *each; each++) {
        const sr_command *command = *each;
        const int used = printf("  %s %s", command->name, command->operand ? command->operand : "");
        printf("%*s%s\n", SR_HELP_COLUMN - used, "", command->help);
    }
}

const char *sr_command_synopsis(sr_arena *arena, const sr_command *command)
{
    const char *const parts[] = {command->name, command->operand, command->needs,
                                 command->options ? "[OPTION]..." : NULL};
    const char *line = "sparkreel";
    for (size_t i = 0; i < SR_COUNT(parts); i++)
        if (parts[i])
            line = sr_arena_printf(arena, "%s %s", line, parts[i]);
    return line;
}

void sr_print_usage(sr_arena *arena, const sr_command *command)
{
    if (command)
        printf("Usage: %s\n  %s\n", sr_command_synopsis(arena, command), command->help);
    else
        print_overview();
    if (!command || command->options & SR_OPTIONS_SCENE)
        puts("\nSCENE is a YAML, JSON or imported effect file, - for standard input, or a built-in effect's name.");
    puts("\nOptions:");
    print_options(command);
    if (!command)
        puts("\nExit status: 0 done, 1 a difference, 2 bad usage or input, 3 output or system failure.\n\nExamples:\n"
             "  sparkreel render fire -o fire.mp4\n"
             "  sparkreel new sparks > mine.yaml\n"
             "  sparkreel render mine.yaml --at 2 --background transparent -o still.png\n"
             "  sparkreel help emitters");
}
