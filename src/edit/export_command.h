/* The `render` command that an ExportRequest stands for. */
#pragma once

#include "edit/route.h"

typedef struct {
    const char *scene, *output;
    const char *shown;        /* quoted for a shell */
    const char *const *words; /* from "render" on, with some that change no output. Ends with NULL */
} sr_export_command;

/* The arena owns the result. */
bool sr_export_command_read(sr_request *request, sr_arena *arena, sr_export_command *command, sr_error *error);
