/* Choices that stay free of branches. */
#pragma once

#include "base/vector.h"

/* `first` is 0 or 1. In long loops, compilers turn plain conditions into branches, and then cannot vectorise. */
SR_INLINE float sr_select(int first, float a, float b)
{
    const uint32_t mask = -(uint32_t)first;
    return sr_from_bits((sr_bits(a) & mask) | (sr_bits(b) & ~mask));
}

SR_INLINE int32_t sr_select_int(int first, int32_t a, int32_t b)
{
    return (a & -first) | (b & ~-first);
}

SR_INLINE sr_vec sr_pick_vec(int first, sr_vec a, sr_vec b)
{
    return (sr_vec){sr_select(first, a.x, b.x), sr_select(first, a.y, b.y), sr_select(first, a.z, b.z)};
}
