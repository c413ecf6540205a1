/* Turns a decoded frame into upright sRGB of any size, by its colour tags. */
#pragma once

#include "asset/av/picture.h"
#include "asset/image/color.h"
#include "asset/image/orientation.h"

#include <libavutil/frame.h>

/* Start as {0}, then set what holds for every frame. */
typedef struct {
    sr_orientation orientation;
    sr_bytes icc;
    double peak_nits;
    const char *name; /* these two for messages */
    sr_where where;

    struct SwsContext *scaler;
    sr_color_transform colors;
    AVFrame *rgba; /* what the scaler makes, which may be planar */
    void *packed;  /* that, interleaved, if it is still to be turned */
    int made_for[11];
} sr_frame_converter;

/* Fills a picture whose size and depth are set. */
bool sr_frame_convert(sr_frame_converter *self, const AVFrame *frame, const sr_picture *picture, sr_error *error);
void sr_frame_converter_release(sr_frame_converter *self);
