/* The hidden files that outputs are written to. A writer holds a lock on its file, which ends however the writer
 * does, so a file with no lock is litter. */
#pragma once

#include "base/memory.h"

/* Makes a locked, empty file beside `target`, and returns its descriptor, or -1 with errno set. The lock lasts until
 * every duplicate of the descriptor is closed. The first call for a folder removes the litter in it. */
int sr_part_file_create(sr_arena *arena, const char *target, const char **path);
