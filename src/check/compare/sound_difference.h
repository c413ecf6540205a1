/* Whether two sounds differ by more than another decoder, or rounding to 16 bits, would explain. */
#pragma once

#include "asset/av/sound.h"

typedef struct {
    bool differs;              /* score > tolerance, or other_length */
    bool identical;            /* in every sample */
    bool other_length;         /* both are there, and their ends lie further apart than a codec's padding */
    double score;              /* the least tolerance at which the samples would pass */
    double first_at, worst_at; /* the start of the first window that fails, and of the worst; NAN for none */
    double seconds[2];         /* the length of each */
} sr_sound_difference;

/* A side that is NULL is silent. Memory does not grow with their length. */
bool sr_sound_difference_measure(sr_sound_stream *const sides[2], double tolerance, sr_sound_difference *difference,
                                 sr_error *error);
