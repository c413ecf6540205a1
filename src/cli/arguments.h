/* Reads the command line by the table of options. */
#pragma once

#include "cli/options.h"

bool sr_arguments_parse(sr_arena *arena, int argc, char **argv, sr_arguments *arguments, sr_error *error);
