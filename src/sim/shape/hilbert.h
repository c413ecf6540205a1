/* The Hilbert curve over a square of 2^16 cells a side. Any stretch of it is a compact patch, so points spaced evenly
 * along the part that lies in a figure cover that figure evenly. */
#pragma once

#include "base/kernel.h"

#include <stdint.h>

enum { SR_HILBERT_ORDER = 16 };

typedef struct {
    uint32_t x, y;
} sr_hilbert_point;

SR_INLINE uint32_t sr_even_bits(uint32_t bits)
{
    bits &= 0x55555555U;
    bits = (bits | bits >> 1) & 0x33333333U;
    bits = (bits | bits >> 2) & 0x0f0f0f0fU;
    bits = (bits | bits >> 4) & 0x00ff00ffU;
    return (bits | bits >> 8) & 0xffffU;
}

/* Each of 16 bits becomes the parity of those above it. */
SR_INLINE uint32_t sr_parity_above(uint32_t bits)
{
    bits ^= bits >> 1;
    bits ^= bits >> 2;
    bits ^= bits >> 4;
    return (bits ^ bits >> 8) >> 1;
}

/* Each pair of bits picks a quadrant. The first and last quadrants swap the axes of all below them, and the last
 * reverses both as well. Those commute, so only how often each has happened matters. */
SR_INLINE sr_hilbert_point sr_hilbert_cell(uint32_t distance)
{
    const uint32_t high = sr_even_bits(distance >> 1), low = sr_even_bits(distance);
    const uint32_t swapped = sr_parity_above(high ^ low ^ 0xffffU), reversed = sr_parity_above(high & low);
    const uint32_t x = high ^ (swapped & low) ^ reversed;
    return (sr_hilbert_point){x, x ^ low};
}
