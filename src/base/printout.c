#include "base/printout.h"

#include "base/out_of_memory.h"

#include <stdlib.h>

FILE *sr_printout_open(sr_printout *printout)
{
    printout->file = open_memstream(&printout->text, &printout->size);
    if (!printout->file)
        sr_out_of_memory();
    return printout->file;
}

sr_bytes sr_printout_close(sr_printout *printout, sr_arena *arena)
{
    if (fclose(printout->file) != 0)
        sr_out_of_memory();
    sr_arena_adopt(arena, printout->text, free);
    return (sr_bytes){(const uint8_t *)printout->text, printout->size};
}
