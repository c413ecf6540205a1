/* Picking among pieces by weight: pixels by their alpha, triangles by their area. */
#pragma once

#include "sim/shape/shape.h"

typedef struct {
    const double *starts; /* the weight before each piece, and last the total; each is above the one before */
    uint32_t count;       /* of pieces; at least 1 */
} sr_shares;

typedef struct {
    uint32_t piece[SR_BLOCK];
    double within[SR_BLOCK]; /* how far through that piece, in [0, 1) */
} sr_picks;

/* Rises with draw[0], so an even draw gives each piece its due. `whole_bursts` does the same for a large burst that
 * is not `even`, and leaves its directions random. */
void sr_shares_pick(const sr_shares *shares, const sr_block *block, const sr_places *places, bool whole_bursts,
                    sr_picks *picks);
