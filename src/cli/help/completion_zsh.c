#include "base/text.h"
#include "cli/help/completion.h"
#include "cli/help/usage.h"

#include <stdio.h>

/* What _arguments does for a value. */
static const char *action(sr_arena *arena, sr_offer_list offers)
{
    if (offers.files && *offers.words)
        return sr_arena_printf(arena, "{_alternative 'words\\:name\\:(%s)' 'files\\:file\\:_files'}", offers.words);
    if (offers.files || offers.folders)
        return offers.files ? "_files" : "_files -/";
    return *offers.words ? sr_arena_printf(arena, "(%s)", sr_escape(arena, offers.words, ":")) : " ";
}

static const char *quoted(sr_arena *arena, const char *text)
{
    return sr_arena_printf(arena, "\"%s\"", sr_escape(arena, text, "\"$`\\"));
}

static void print_options(sr_arena *arena, const sr_command *command)
{
    for (const sr_option *option = NULL; (option = sr_next_option(option, command ? command->options : 0));) {
        const char *rest = sr_arena_printf(arena, "[%s]", sr_escape(arena, sr_option_help(option, command), "[]:"));
        if (option->value)
            rest =
                sr_arena_printf(arena, "%s:%s:%s", rest, option->value, action(arena, sr_option_offers(arena, option)));
        const char *repeats = option->type == SR_OPTION_TEXTS ? "'*'" : "";
        printf(" \\\n        %s--%s%s%s", repeats, option->name, option->value ? "=" : "", quoted(arena, rest));
        if (option->letter)
            printf(" \\\n        %s-%c%s%s", repeats, option->letter, option->value ? "+" : "", quoted(arena, rest));
    }
}

void sr_print_zsh_completion(sr_arena *arena)
{
    puts("#compdef sparkreel\n"
         "# Made by: sparkreel completion zsh\n"
         "local curcontext=$curcontext state state_descr line\n"
         "local -A opt_args\n"
         "local -a subcommands=(");
    for (const sr_command *const *each = sr_commands; *each; each++)
        printf("    %s:%s\n", (*each)->name, quoted(arena, (*each)->help));
    fputs(")\n_arguments -C", stdout);
    print_options(arena, NULL);
    puts(" \\\n        '1:command:{_describe command subcommands}' '*::argument:->argument' && return\n"
         "[[ $state == argument ]] || return\n"
         "case $words[1] in");
    for (const sr_command *const *each = sr_commands; *each; each++) {
        const sr_command *command = *each;
        printf("%s)\n    _arguments -s -S", command->name);
        print_options(arena, command);
        if (command->operand)
            printf(" \\\n        %s",
                   quoted(arena, sr_arena_printf(arena, "%s:%s:%s", command->many_operands ? "*" : "1",
                                                 command->operand, action(arena, sr_operand_offers(arena, command)))));
        puts("\n    ;;");
    }
    puts("esac");
}
