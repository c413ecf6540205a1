/* Specks that are drawn out into lines: by the shutter, or as thin streaks and ribbons. */
#pragma once

#include "draw/image/vec2.h"
#include "draw/splat/specks.h"

/* A `taper` that gathers the light toward the head, as a streak does. */
#define SR_SPINDLE 2.0f

typedef struct {
    sr_speck middle; /* may lie anywhere; its variance is that across the line */
    sr_vec2 half;    /* from the middle to the head */
    float taper;     /* from -1 to 1: its head is 1 + taper as bright as its middle */
    bool joined;     /* to others, so it ends exactly at its ends */
} sr_dash;

typedef SR_ARRAY(sr_dash) sr_dashes;

/* Start as {0}. */
typedef struct {
    sr_dashes sorted;
    sr_bin_ends ends;
} sr_dash_bins;

/* Sorts them by tile, and otherwise keeps their order. */
void sr_dashes_bin(sr_dash_bins *bins, const sr_dashes *dashes, sr_grid grid);
void sr_dash_bins_release(sr_dash_bins *bins);

void sr_dashes_draw(const sr_dash_bins *bins, size_t tile, const sr_canvas *onto);
