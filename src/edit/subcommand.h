/* One of this program's own commands, run as a child, so that it gives what the command line does and cannot take the
 * server with it. The child is stopped if the thread that started it ends. */
#pragma once

#include "edit/route.h"

typedef struct {
    pid_t id;
    FILE *output; /* its standard output */
    int messages; /* a file in memory, with its standard error */
} sr_subcommand;

/* `words` starts with the command's name and ends with NULL. It runs in `folder`, confined as the renderer is. */
bool sr_subcommand_start(const char *const *words, const char *folder, sr_subcommand *child, sr_error *error);
/* Waits for its end, and tells whether it succeeded. `said` gets its messages, or how it died. */
bool sr_subcommand_finish(sr_arena *arena, sr_subcommand *child, const char **said);
