/* Printing into memory. */
#pragma once

#include "base/file.h"

typedef struct {
    char *text;
    size_t size;
    FILE *file;
} sr_printout;

/* Returns the file to print to. The printout must stay where it is until it is closed. */
FILE *sr_printout_open(sr_printout *printout);
/* What was printed, with a NUL after it. The arena owns it. */
sr_bytes sr_printout_close(sr_printout *printout, sr_arena *arena);
