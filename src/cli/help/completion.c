#include "cli/help/completion.h"

#include "cli/help/topics.h"
#include "load/builtin.h"

#include <string.h>

static const struct {
    const char *name;
    void (*print)(sr_arena *arena);
} shells[] = {{"bash", sr_print_bash_completion}, {"zsh", sr_print_zsh_completion}, {"fish", sr_print_fish_completion}};

static void offer(sr_arena *arena, sr_offer_list *list, const char *word)
{
    if (*word != '$' && !strstr(sr_arena_printf(arena, " %s ", list->words), sr_arena_printf(arena, " %s ", word)))
        list->words = sr_arena_printf(arena, "%s%s%s", list->words, *list->words ? " " : "", word);
}

sr_offer_list sr_operand_offers(sr_arena *arena, const sr_command *command)
{
    sr_offer_list list = {""};
    if (command == &sr_command_help) {
        for (const sr_command *const *each = sr_commands; *each; each++)
            offer(arena, &list, (*each)->name);
        offer(arena, &list, "functions");
        for (const sr_topic *topic = sr_topics_list(arena); topic; topic = topic->next)
            offer(arena, &list, topic->name);
    } else if (command == &sr_command_completion) {
        for (size_t i = 0; i < SR_COUNT(shells); i++)
            offer(arena, &list, shells[i].name);
    } else if (command->operand) {
        list.files = command != &sr_command_new;
        if (!list.files || strstr(command->operand, "SCENE"))
            for (const sr_builtin *builtin = sr_builtins; builtin->name; builtin++)
                offer(arena, &list, builtin->name);
    }
    return list;
}

sr_offer_list sr_option_offers(sr_arena *arena, const sr_option *option)
{
    sr_offer_list list = {option->offers ? option->offers : ""};
    for (const char *const *word = option->words; word && *word; word++)
        offer(arena, &list, *word);
    for (size_t i = 0; option->offer && option->offer(i); i++)
        offer(arena, &list, option->offer(i));
    const char *value = option->value ? option->value : "";
    list.files = strcmp(value, "FILE") == 0 || strcmp(value, "PATH") == 0 || strcmp(value, "WHAT") == 0;
    list.folders = strcmp(value, "DIR") == 0;
    return list;
}

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    for (size_t i = 0; i < SR_COUNT(shells); i++)
        if (strcmp(shells[i].name, arguments->operand) == 0) {
            shells[i].print(arena);
            return true;
        }
    return sr_usage_error(error, "there is completion for bash, zsh and fish, not for \"%s\"", arguments->operand);
}

const sr_command sr_command_completion = {
    .name = "completion",
    .operand = "SHELL",
    .help = "print the tab completion script for bash, zsh or fish",
    .run = run,
};
