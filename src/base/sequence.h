/* File names with a place for the frame number: %04d, %d or ####. All the rest of a path is plain text. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

bool sr_is_sequence(const char *path);
/* The path of one frame. A path with no place for a number comes back as it is. */
const char *sr_sequence_path(sr_arena *arena, const char *path, int64_t number);
/* The same with any text in that place. */
const char *sr_sequence_fill(sr_arena *arena, const char *path, const char *text);
/* The frame whose path `file` is, or -1. */
int64_t sr_sequence_number(sr_arena *arena, const char *path, const char *file);
/* The frames that are on disk, rising. */
const int64_t *sr_sequence_list(sr_arena *arena, const char *path, size_t *count);
/* How many numbers are no longer than that of the last of so many frames: 10,000 for %04d, and 100 for 30 of %d. */
int64_t sr_sequence_capacity(const char *path, int64_t frames);
