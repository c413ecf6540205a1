/* Whether two pictures differ by more than another Mesa or CPU family would explain. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A tolerance scales what is allowed. With 0, no visible value may differ. */
enum { SR_DEFAULT_TOLERANCE = 1, SR_MAX_TOLERANCE = 1000 };

/* Whole numbers are sRGB with straight alpha. Floats are linear and premultiplied, and may pass 1. */
typedef enum { SR_CHANNELS_8, SR_CHANNELS_16, SR_CHANNELS_FLOAT } sr_channel_type;

/* Both are RGBA, top row first, with no padding. */
typedef struct {
    const void *before, *after;
    int width, height;
    sr_channel_type types[2];
} sr_picture_pair;

typedef struct {
    int x, y, width, height;
} sr_picture_region;

/* Colours count multiplied by their alpha, so what lies under a clear pixel does not matter. */
typedef struct {
    bool differs;            /* score > tolerance */
    double score;            /* the least tolerance that would pass; 0 for equal pictures */
    sr_picture_region worst; /* where the score was found; all 0 for equal pictures */
    double squared_error;    /* the mean over red, green and blue, and over alpha too if either picture uses it */
    double psnr;             /* decibels; INFINITY for equal pictures */
    float largest;           /* the most that one channel of one pixel moved, in steps of 1/255 */
    int64_t changed_pixels;
    bool identical; /* in every bit, even those that alpha hides */
} sr_difference;

/* Any number of threads may call these at once. */
sr_difference sr_difference_measure(sr_picture_pair pair, double tolerance);
/* Fills width * height opaque pixels: a dim grey `before`, orange where `after` has more light or cover, blue where it
 * has less, and a frame round the worst region if the pictures differ. */
void sr_difference_draw(sr_picture_pair pair, const sr_difference *difference, uint8_t *rgba);

double sr_psnr(double squared_error);
