/* The frames of a movie by number, in the order they are shown. What one holds never depends on earlier reads. */
#pragma once

#include "asset/av/movie_index.h"

/* Start as {file}. Functions that return an int return a libav status. */
typedef struct {
    FILE *file;
    sr_movie_index index;
    sr_demuxer source;
    size_t next_packet;
    AVFrame *frame, *next;       /* the latest that was asked for, and one decoded beyond it */
    int64_t number, next_number; /* -1 for none */
    bool from_start;             /* or decoding began at a keyframe */
    /* A decoder patches damage from whatever it has seen before. So once there is any, a new decoder takes each group
     * of pictures, in order or not. */
    bool damaged;
    size_t fresh_for; /* the keyframe whose group the decoder was made for, or SIZE_MAX */
} sr_movie;

/* Lists the frames, without decoding them, once `source` is open. ERANGE means that there are too many. */
int sr_movie_start(sr_movie *self);
/* Leaves that frame in `frame`. In place of one that cannot be decoded comes the last that could, or else the first. */
int sr_movie_decode(sr_movie *self, int64_t number);
void sr_movie_release(sr_movie *self);
