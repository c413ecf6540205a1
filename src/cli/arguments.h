/* Reads the command line by the table of options. */
#pragma once

#include "cli/options.h"

bool sr_arguments_parse(sr_arena *arena, int argc, char **argv, sr_arguments *arguments, sr_error *error);

/* `name` in one of XDG's base folders: the variable's, or else `in_home`. NULL if there is no home either. */
const char *sr_user_folder(sr_arena *arena, const char *variable, const char *in_home, const char *name);
