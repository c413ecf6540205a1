/* When each frame of a movie is shown, which packet holds it, and where decoding may begin. */
#pragma once

#include "asset/av/timeline.h"

enum { SR_MAX_MOVIE_FRAMES = 2 * 1000 * 1000 };

typedef struct {
    int32_t packet, number;
    int64_t pts, dts, position; /* as libav gives them */
} sr_keyframe;

/* Start as {0}. */
typedef struct {
    sr_timeline timeline;
    SR_ARRAY(double) times; /* of each frame, rising from 0 */
    /* For each packet of the picture, the number of its frame, or -1 if that is not shown. If the frames are `counted`,
     * it is only the least that the number can be. */
    SR_ARRAY(int32_t) numbers;
    SR_ARRAY(sr_keyframe) keys; /* rising */
    bool counted;               /* the file does not say when each frame is shown, so the decoder's order must */
    bool in_order;              /* the packets' times never go back */
    bool damaged;               /* the container says that packets are */
    AVRational rate;            /* the usual one, if it varies */
    double seconds;
} sr_movie_index;

/* Uses up a demuxer that is open. Returns a libav status: ERANGE if there are too many frames. */
int sr_movie_index_build(sr_movie_index *self, sr_demuxer *source);
/* The last frame that has begun by then. */
size_t sr_movie_index_frame_at(const sr_movie_index *self, double seconds);
void sr_movie_index_release(sr_movie_index *self);
