/* A part of a movie: a shard, or a segment that --resume keeps. It is a silent movie that any player opens, followed
 * by an element that players skip. That holds the sound as the mixer made it, in 32-bit floats, and then a label: a
 * line of text that says where the part belongs and ends with a digest of all the bytes before it. */
#pragma once

#include "base/error.h"
#include "media/digest.h"

enum { SR_PART_SAMPLE_BYTES = 2 * sizeof(float) };

/* Counted among the frames that the whole render chose. All zero for a movie that is not a part. */
typedef struct {
    sr_digest render;
    int64_t first, total;
    bool matte; /* it is the second file that --matte writes */
} sr_part_place;

typedef struct {
    sr_part_place place;
    int64_t frames;
    int fps_numerator, fps_denominator;
    bool transparent;
    char extension[8];   /* lower case, with its dot */
    int64_t samples;     /* pairs of left and right; 0 in a silent render */
    int64_t sound_start; /* in the file; only set by reading */
} sr_part;

/* Makes a part of the finished movie at `path`, with the floats in the file `sound`, which may be NULL if there are no
 * samples. On failure, errno says why. */
bool sr_part_seal(const char *path, const sr_part *part, const char *sound);
/* Reads the label alone. */
bool sr_part_read(const char *path, sr_part *part, sr_error *error);
/* Reads the whole file, and refuses it if a byte has changed. */
bool sr_part_verify(const char *path, sr_error *error);
