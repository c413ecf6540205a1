/* The script stands alone: it needs nothing from the bash-completion package. */
#include "cli/help/completion.h"

#include <stdio.h>

static void print_case(const char *pattern, sr_offer_list offers)
{
    printf("    %s) words='%s'%s ;;\n", pattern, offers.words,
           offers.files     ? " paths=-f"
           : offers.folders ? " paths=-d"
                            : "");
}

static const char *options_of(sr_arena *arena, unsigned groups)
{
    const char *names = "";
    for (const sr_option *option = NULL; (option = sr_next_option(option, groups));)
        names = sr_arena_printf(arena, "%s%s--%s", names, *names ? " " : "", option->name);
    return names;
}

void sr_print_bash_completion(sr_arena *arena)
{
    const char *commands = "";
    for (const sr_command *const *each = sr_commands; *each; each++)
        commands = sr_arena_printf(arena, "%s %s", commands, (*each)->name);
    printf("# Made by: sparkreel completion bash\n"
           "_sparkreel() {\n"
           "    local commands='%s' typed=$2 before=$3 command='' words='' paths='' word\n",
           commands + 1);
    puts("    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
         "        if [[ ! $command && \" $commands \" == *\" $word \"* ]]; then command=$word; fi\n"
         "    done\n"
         "    # bash splits --option=value into three words.\n"
         "    if [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
         "    case $before:$command:$typed in");
    for (const sr_option *option = NULL; (option = sr_next_option(option, ~0U));)
        if (option->value)
            print_case(option->letter ? sr_arena_printf(arena, "--%s:* | -%c:*", option->name, option->letter)
                                      : sr_arena_printf(arena, "--%s:*", option->name),
                       sr_option_offers(arena, option));
    for (const sr_command *const *each = sr_commands; *each; each++) {
        print_case(sr_arena_printf(arena, "*:%s:-*", (*each)->name),
                   (sr_offer_list){options_of(arena, (*each)->options)});
        print_case(sr_arena_printf(arena, "*:%s:*", (*each)->name), sr_operand_offers(arena, *each));
    }
    print_case("*::-*", (sr_offer_list){options_of(arena, 0)});
    puts("    *) words=$commands ;;\n"
         "    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$typed\")\n"
         "    if [[ $paths ]]; then\n"
         "        compopt -o filenames\n"
         "        mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen \"$paths\" -- \"$typed\")\n"
         "    fi\n"
         "}\n"
         "complete -F _sparkreel sparkreel");
}
