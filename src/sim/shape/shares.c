#include "sim/shape/shares.h"

/* A smaller burst shows no figure, and is likely one of many, which should not all use the same few places. */
enum { LEAST_EVEN_BURST = 100 };

void sr_shares_pick(const sr_shares *shares, const sr_block *block, const sr_places *places, bool whole_bursts,
                    sr_picks *picks)
{
    const double *starts = shares->starts, total = starts[shares->count];
    const float *index = block->input[SR_IN_INDEX], *count = block->input[SR_IN_COUNT];
    const int lanes = block->lanes;
    for (int i = 0; i < lanes; i++) {
        /* One draw has 24 bits, too few for every pixel of a photograph. */
        const double drawn = places->draw[0][i] + places->draw[1][i] * 0x1p-24;
        const bool even = whole_bursts && index && count && count[i] >= LEAST_EVEN_BURST;
        const double share = even ? (index[i] + 0.5) / count[i] : drawn;
        picks->within[i] = (share < 1 ? share : 1) * total;
        picks->piece[i] = 0;
    }
    /* The lanes search in step, so that their cache misses overlap. */
    for (uint32_t left = shares->count; left > 1; left -= left / 2)
        for (int i = 0; i < lanes; i++)
            picks->piece[i] += starts[picks->piece[i] + left / 2] <= picks->within[i] ? left / 2 : 0;
    for (int i = 0; i < lanes; i++) {
        const double *start = starts + picks->piece[i], within = (picks->within[i] - start[0]) / (start[1] - start[0]);
        picks->within[i] = within < 1 - 0x1p-40 ? within : 1 - 0x1p-40;
    }
}
