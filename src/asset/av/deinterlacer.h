/* A movie's frames as whole pictures. An interlaced one becomes the moment of its first field, through libavfilter. */
#pragma once

#include "asset/av/movie.h"
#include "base/error.h"

/* Start as {0}. */
typedef struct {
    AVFrame *window[3]; /* frame n is at n % 3 */
    int64_t numbers[3];
    AVFrame *result;
    struct AVFilterGraph *graph;
    struct AVFilterContext *input, *output;
    int64_t expected; /* the frame that the graph is ready for, having had it and the one before */
    sr_error missing; /* why the library could not be loaded */
} sr_deinterlacer;

/* Decodes a frame, which lasts until the next call and never depends on earlier ones. Returns a libav status. */
int sr_deinterlacer_read(sr_deinterlacer *self, sr_movie *movie, int64_t number, const AVFrame **frame);
void sr_deinterlacer_release(sr_deinterlacer *self);
