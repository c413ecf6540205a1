/* Tab completion. Each shell's script is one file that prints the command and option tables in its language. */
#pragma once

#include "cli/command.h"

/* What may be typed for an operand or an option's value. */
typedef struct {
    const char *words; /* parted by spaces; none holds a character that a shell reads */
    bool files, folders;
} sr_offer_list;

sr_offer_list sr_operand_offers(sr_arena *arena, const sr_command *command);
sr_offer_list sr_option_offers(sr_arena *arena, const sr_option *option);

void sr_print_bash_completion(sr_arena *arena);
void sr_print_zsh_completion(sr_arena *arena);
void sr_print_fish_completion(sr_arena *arena);
