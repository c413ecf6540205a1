/* What is known of footage once it is open. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *path;
    int width, height;
    int64_t frames;                     /* 1 for a still */
    int fps_numerator, fps_denominator; /* the usual rate, if it varies; 0 for a still */
    double seconds;                     /* 0 for a still */
    bool has_alpha, has_sound;
    bool deep;           /* it has more than 8 bits a channel */
    const char *warning; /* what the user should know of the file, or NULL */
    bool numbered;       /* a sequence of files. It has no rate or seconds: each lasts for one frame of the clip */
    bool linear;         /* EXR */
} sr_footage_facts;
