/* The frames of a movie by number, in the order they are shown. What one holds never depends on earlier reads. */
#pragma once

#include "asset/demuxer.h"
#include "base/memory.h"

#include <stdbool.h>

enum { SR_MAX_MOVIE_FRAMES = 2 * 1000 * 1000 };

typedef struct {
    int64_t shown, decoded;
} sr_keyframe;

/* Start as {file}. Times are in `tick`s. Functions that return an int return a libav status. */
typedef struct {
    FILE *file;
    sr_demuxer source;
    AVRational tick, rate;
    SR_ARRAY(int64_t) times;    /* rising */
    SR_ARRAY(sr_keyframe) keys; /* rising */
    double seconds;
    bool stamped; /* or the file lacks times, and frames are counted from its start */
    bool has_sound;
    double sound_lead; /* the seconds of sound that come before the first frame */
    AVFrame *frame;    /* the latest */
    int64_t reached;   /* its time */
    size_t counted;
} sr_movie;

/* Lists the frames, without decoding them, once `source` is open. ERANGE means that there are too many. */
int sr_movie_index(sr_movie *self);
/* Leaves that frame in `frame`. */
int sr_movie_decode(sr_movie *self, size_t number);
/* The last frame that has begun by then; the first begins at 0. */
size_t sr_movie_frame_at(const sr_movie *self, double seconds);
void sr_movie_release(sr_movie *self);
