#include "sim/shape/distribution.h"

/* A smaller burst shows no figure, and is likely one of many, which should not all use the same few places. */
enum { LEAST_EVEN_BURST = 100 };

void sr_distribution_sample(const sr_distribution *distribution, const sr_block *block, const sr_shape_points *points,
                            bool whole_bursts, sr_distribution_samples *samples)
{
    const double *cdf = distribution->cdf, total = cdf[distribution->count];
    const float *index = block->input[SR_IN_INDEX], *count = block->input[SR_IN_COUNT];
    const int lanes = block->lanes;
    for (int i = 0; i < lanes; i++) {
        /* One draw has 24 bits, too few for every pixel of a photograph. */
        const double drawn = points->random[0][i] + points->random[1][i] * 0x1p-24;
        const bool even = whole_bursts && index && count && count[i] >= LEAST_EVEN_BURST;
        const double share = even ? (index[i] + 0.5) / count[i] : drawn;
        samples->within[i] = (share < 1 ? share : 1) * total;
        samples->piece[i] = 0;
    }
    /* The lanes search in step, so that their cache misses overlap. */
    for (uint32_t left = distribution->count; left > 1; left -= left / 2)
        for (int i = 0; i < lanes; i++)
            samples->piece[i] += cdf[samples->piece[i] + left / 2] <= samples->within[i] ? left / 2 : 0;
    for (int i = 0; i < lanes; i++) {
        const double *start = cdf + samples->piece[i], within = (samples->within[i] - start[0]) / (start[1] - start[0]);
        samples->within[i] = within < 1 - 0x1p-40 ? within : 1 - 0x1p-40;
    }
}
