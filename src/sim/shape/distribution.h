/* A piecewise-constant distribution, sampled by inverting its CDF: pixels by their alpha, triangles by their area. */
#pragma once

#include "sim/shape/shape.h"

typedef struct {
    const double *cdf; /* the weight before each piece, and last the total; each is above the one before */
    uint32_t count;    /* of pieces; at least 1 */
} sr_distribution;

typedef struct {
    uint32_t piece[SR_BLOCK];
    double within[SR_BLOCK]; /* how far through that piece, in [0, 1) */
} sr_distribution_samples;

/* Rises with random[0], so evenly spaced numbers give each piece its due. `whole_bursts` does the same for a large
 * burst that is not `even`, and leaves its directions random. */
void sr_distribution_sample(const sr_distribution *distribution, const sr_block *block, const sr_shape_points *points,
                            bool whole_bursts, sr_distribution_samples *samples);
