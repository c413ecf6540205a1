/* Parts into one movie: the pictures are copied as they were coded, and the sound is encoded once. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stddef.h>

typedef struct {
    const char *const *parts; /* at least one, in any order */
    size_t part_count;
    const char *output;
    bool as_part;          /* the parts need not be the whole render, and the output is a part too */
    bool (*stopped)(void); /* true abandons the join, which leaves error->status SR_OK */
} sr_joining;

/* Refuses gaps, overlaps, damage and parts of different renders. Freeing the arena removes an unfinished movie. */
bool sr_join(sr_arena *arena, const sr_joining *joining, sr_error *error);
