/* Particles too small to have a shape. Each adds its light to 4x4 pixels, with no help from GL. */
#pragma once

#include "base/memory.h"
#include "draw/image/tile.h"

/* The widest spread, as a variance in square pixels, that four pixels hold. */
#define SR_SPECK_VARIANCE 0.5f

typedef struct {
    float x, y; /* in pixels, at most 2 outside the frame */
    float variance;
    float inverse_depth;
    sr_rgba light; /* summed over all pixels */
} sr_speck;

typedef SR_ARRAY(sr_speck) sr_specks;

/* Where each tile's run ends, in a list that is sorted by tile. It has no items if the list has none. */
typedef SR_ARRAY(uint32_t) sr_bin_ends;

/* For a counting sort: zeroes the counts; then turns them into each run's start, and gives the total. */
uint32_t *sr_bins_clear(sr_bin_ends *ends, sr_grid grid);
size_t sr_bins_start(sr_bin_ends *ends);

static inline size_t sr_bin_count(const sr_bin_ends *ends, size_t tile)
{
    return ends->count ? ends->items[tile] - (tile ? ends->items[tile - 1] : 0) : 0;
}

/* Specks sorted by tile, and otherwise in the order they came. Start as {0}. */
typedef struct {
    sr_specks sorted;
    sr_bin_ends ends;
} sr_speck_bins;

void sr_specks_bin(sr_speck_bins *bins, const sr_specks *specks, sr_grid grid);
void sr_speck_bins_release(sr_speck_bins *bins);

/* A tile to draw on. */
typedef struct {
    sr_layer layer;
    bool covers;
    float nearest;              /* of the objects in it; 0 for none */
    const float *inverse_depth; /* of each pixel, if there are any */
    int level;                  /* of its pixels; above 0, nothing may cover or hide */
} sr_canvas;

/* `following`, which may be NULL, is what will be drawn next; it is fetched into cache meanwhile. */
void sr_specks_draw(const sr_speck_bins *bins, const sr_speck_bins *following, size_t tile, const sr_canvas *onto);
