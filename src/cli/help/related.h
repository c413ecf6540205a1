/* What `help WORD` finds beside the keys of that very name. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* Prints the option called `word`, with or without its dashes, and returns whether there is one. */
bool sr_print_named_option(const char *word, bool follows);

/* Prints a line for each key, option and function that speaks of the word, and returns whether any does. If
 * those of that very name were `shown`, a few others follow them. */
bool sr_print_mentions(sr_arena *arena, const char *word, bool shown);
