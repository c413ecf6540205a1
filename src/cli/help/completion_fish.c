#include "base/text.h"
#include "cli/help/completion.h"
#include "cli/help/usage.h"

#include <stdio.h>

static void print_offers(sr_offer_list offers)
{
    if (offers.files)
        fputs(" -F", stdout);
    if (offers.folders)
        fputs(" -a '(__fish_complete_directories)'", stdout);
    if (*offers.words)
        printf(" -a '%s'", offers.words);
}

static void print_options(sr_arena *arena, const sr_command *command, const char *start)
{
    for (const sr_option *option = NULL; (option = sr_next_option(option, command ? command->options : 0));) {
        const sr_offer_list offers = sr_option_offers(arena, option);
        printf("%s -l %s", start, option->name);
        if (option->letter)
            printf(" -s %c", option->letter);
        if (option->value)
            fputs(offers.files ? " -r" : " -x", stdout);
        print_offers(offers);
        printf(" -d '%s'\n", sr_escape(arena, sr_option_help(option, command), "'\\"));
    }
}

void sr_print_fish_completion(sr_arena *arena)
{
    /* fish's own test would take `sparkreel help render` for both commands. */
    fputs("# Made by: sparkreel completion fish\n"
          "function __sparkreel_command_is\n"
          "    for word in (commandline -opc)[2..-1]\n"
          "        if contains -- $word",
          stdout);
    for (const sr_command *const *each = sr_commands; *each; each++)
        printf(" %s", (*each)->name);
    puts("\n            test $word = $argv[1]\n"
         "            return\n"
         "        end\n"
         "    end\n"
         "    test $argv[1] = none\n"
         "end\n"
         "complete -c sparkreel -f");
    const char *const before_command = "complete -c sparkreel -n '__sparkreel_command_is none'";
    print_options(arena, NULL, before_command);
    for (const sr_command *const *each = sr_commands; *each; each++) {
        const sr_command *command = *each;
        const char *start =
            sr_arena_printf(arena, "complete -c sparkreel -n '__sparkreel_command_is %s'", command->name);
        printf("\n%s -a %s -d '%s'\n", before_command, command->name, sr_escape(arena, command->help, "'\\"));
        if (command->operand) {
            fputs(start, stdout);
            print_offers(sr_operand_offers(arena, command));
            putchar('\n');
        }
        print_options(arena, command, start);
    }
}
