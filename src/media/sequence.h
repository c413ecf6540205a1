/* File names with a place for the frame number: %04d, %d or ####. All the rest of a path is plain text. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

bool sr_is_sequence(const char *path);
/* The path of one frame. A path with no place for a number comes back as it is. */
const char *sr_sequence_path(sr_arena *arena, const char *path, int64_t number);
/* Whether `file` is the path of some frame. */
bool sr_sequence_includes(sr_arena *arena, const char *path, const char *file);
