/* 64-bit hashes for telling whether something has changed. Baselines store them, so their values are fixed. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

/* A bijection of either argument, so that one changed word always changes the result. */
static inline uint64_t sr_fold(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U + 1;
    return hash ^ (hash >> 29);
}

/* CPUs disagree about the bits of a NaN. */
static inline uint64_t sr_portable_bits(float number)
{
    uint32_t bits = UINT32_MAX;
    if (!isnan(number))
        memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline uint64_t sr_fold_pair(uint64_t hash, float first, float second)
{
    return sr_fold(hash, sr_portable_bits(first) << 32 | sr_portable_bits(second));
}

/* Adding 0 turns -0 into 0. */
static inline uint64_t sr_fold_floats(uint64_t hash, const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = sr_fold(hash, sr_portable_bits(numbers[i] + 0.0f));
    return hash;
}

static inline uint64_t sr_fold_bytes(uint64_t hash, const void *bytes, size_t size)
{
    uint64_t word = 0;
    size_t done = 0;
    for (; done + sizeof word <= size; done += sizeof word) {
        memcpy(&word, (const char *)bytes + done, sizeof word);
        hash = sr_fold(hash, word);
    }
    if (done < size) {
        word = 0;
        memcpy(&word, (const char *)bytes + done, size - done);
        hash = sr_fold(hash, word);
    }
    return sr_fold(hash, size);
}

static inline uint64_t sr_fold_text(uint64_t hash, const char *text)
{
    return sr_fold_bytes(hash, text, strlen(text));
}
