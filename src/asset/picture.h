/* Turns a decoded frame into upright RGBA of any size, by its colour tags. */
#pragma once

#include "asset/footage.h"

#include <libavutil/frame.h>

/* From the stored frame to the upright one: first the swap of x and y, then the flips. */
typedef struct {
    bool swaps, flips_x, flips_y;
} sr_turn;

/* `matrix` is a libav display matrix, or NULL. */
sr_turn sr_turn_of(const int32_t *matrix);

/* Start as {0}. */
typedef struct {
    struct SwsContext *scaler;
    AVFrame *rgba;
    int made_for[7];
} sr_converter;

/* Fills a picture whose size and depth are set. Returns a libav status. */
int sr_convert(sr_converter *self, const AVFrame *frame, sr_turn turn, const sr_picture *picture);
void sr_converter_release(sr_converter *self);
