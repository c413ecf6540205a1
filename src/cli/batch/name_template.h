/* Output names with places for a variant's values: out/{tint}-{seed}.mp4. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *key, *value;
} sr_name_value;

typedef struct {
    const sr_name_value *items;
    size_t count;
} sr_name_values;

/* The key of the first place at or after *pattern, which moves past it; NULL if there is none. */
const char *sr_name_next_key(sr_arena *arena, const char **pattern);

/* A value never adds a folder, leaves one, hides a file or makes a place for a frame number. */
const char *sr_name_fill(sr_arena *arena, const char *pattern, sr_name_values settings, sr_error *error);
