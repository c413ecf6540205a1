/* The hidden files that outputs are written to. A writer holds a lock on its file, which ends however the writer
 * does, so a file with no lock is stale. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* Makes a locked, empty file beside `target`, and returns its descriptor, or -1 with errno set. The lock lasts until
 * every duplicate of the descriptor is closed. The first call for a folder removes the stale ones in it. The arena must
 * last until the file has been renamed or removed. */
int sr_temp_file_create(sr_arena *arena, const char *target, const char **path);

/* Takes the lock that processes agree to keep at `path`, until the arena is freed, which removes the file. False if
 * another process has it. Where no file or no lock can be made, nobody can be kept out, and the answer is true. */
bool sr_lock_file_try(sr_arena *arena, const char *path);

/* Removes this process's temporary files and lock files, and stops every thread that would make another. It is about to
 * end.
 */
void sr_temp_files_abandon(void);
