#pragma once

#include "cli/command.h"

/* Every scene key as Markdown: the page man/keys.md. */
void sr_print_reference(sr_arena *arena);

/* Parts of man/sparkreel.md: every command's usage with the options that several share, and one command's own. */
void sr_print_commands_reference(sr_arena *arena);
void sr_print_command_reference(sr_arena *arena, const sr_command *command);
