/* Every random number is a hash of what it belongs to, so no draw depends on any other. */
#pragma once

#include "base/kernel.h"

#include <stdint.h>

/* A bijection in which each input bit flips about half of the output bits. */
SR_INLINE uint32_t sr_mix(uint32_t x)
{
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

SR_INLINE uint32_t sr_hash(uint32_t a, uint32_t b)
{
    return sr_mix(sr_mix(a + 0x9e3779b9U) ^ b);
}

static inline uint32_t sr_hash_text(uint32_t hash, const char *text)
{
    do
        hash = sr_hash(hash, (unsigned char)*text);
    while (*text++);
    return hash;
}

/* Uniform in [0, 1). `key` (whose number it is) and `salt` (which of its numbers) are both hashes. */
SR_INLINE float sr_random(uint32_t key, uint32_t salt)
{
    return (float)(int32_t)(sr_mix(key ^ salt) >> 8) * 0x1p-24f;
}
