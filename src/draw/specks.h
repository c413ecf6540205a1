/* Particles too small to have a shape. Each adds its light to 4x4 pixels, with no help from GL. */
#pragma once

#include "base/memory.h"
#include "draw/tile.h"

/* The widest spread, as a variance in square pixels, that four pixels hold. */
#define SR_SPECK_VARIANCE 0.5f

typedef struct {
    float x, y; /* in pixels, at most 2 outside the frame */
    float variance;
    float depth;
    sr_rgba light; /* summed over all pixels */
} sr_speck;

typedef SR_ARRAY(sr_speck) sr_specks;

/* Specks sorted by tile, and otherwise in the order they came. Start as {0}. */
typedef struct {
    sr_specks sorted;
    SR_ARRAY(uint32_t) ends; /* of each tile's run; empty if there are no specks */
} sr_speck_bins;

void sr_specks_bin(sr_speck_bins *bins, const sr_specks *specks, sr_grid grid);
void sr_speck_bins_release(sr_speck_bins *bins);

static inline size_t sr_specks_in_tile(const sr_speck_bins *bins, size_t tile)
{
    return bins->ends.count ? bins->ends.items[tile] - (tile ? bins->ends.items[tile - 1] : 0) : 0;
}

void sr_specks_draw(const sr_speck_bins *bins, size_t tile, const sr_layer *onto, bool covers);
