/* Parts into one movie: the pictures are copied as they were coded, and the sound is encoded once. */
#pragma once

#include "media/parts/part.h"

#include <stddef.h>

typedef struct {
    const char *const *parts; /* at least one, in any order */
    size_t part_count;
    const char *output;
    bool as_part;          /* the parts need not be the whole render, and the output is a part too */
    bool (*stopped)(void); /* true abandons the join, which leaves error->status SR_OK */
} sr_joining;

/* Refuses gaps, overlaps, damage and parts of different renders. */
bool sr_join(const sr_joining *joining, sr_error *error);
