/* Halos from a pyramid of blurs. Their widths are shares of the frame, so the look holds at any resolution. */
#pragma once

#include "base/pool.h"
#include "draw/image/layer.h"

enum { SR_BLOOM_LEVELS = 16 };

typedef struct {
    int first_level, last_level;
    float octave; /* the level, between two whole ones, of the tightest halo */
    sr_image_buffer sharp[SR_BLOOM_LEVELS], halo[SR_BLOOM_LEVELS];
} sr_bloom;

void sr_bloom_start(sr_bloom *bloom, int width, int height);
void sr_bloom_release(sr_bloom *bloom);

/* Takes in one tile of the frame, less the background that shows through it. With no pixels, the tile is dark. */
void sr_bloom_feed(sr_bloom *bloom, const sr_layer *tile, sr_rgba background);
/* Or takes one that is at first_level already, and has no background. */
void sr_bloom_feed_small(sr_bloom *bloom, const sr_layer *small, float gain);
/* Once every tile is in. The result is at first_level, and is to be added to the frame. */
const sr_layer *sr_bloom_spread(sr_bloom *bloom, float amount, float reach, sr_pool *pool);
