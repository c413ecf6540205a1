/* What --help prints. */
#pragma once

#include "cli/command.h"

enum { SR_HELP_COLUMN = 28 };

/* `command` may be NULL, for the whole program. */
const char *sr_option_help(const sr_option *option, const sr_command *command);

/* "sparkreel dump SCENE --at SECONDS [OPTION]..." */
const char *sr_command_synopsis(sr_arena *arena, const sr_command *command);

/* The usage of one command, or of the whole program if it is NULL. */
void sr_print_usage(sr_arena *arena, const sr_command *command);
