/* Sorts things by a key without moving them. */
#pragma once

#include "base/maths.h"
#include "base/memory.h"

#include <stdbool.h>

/* Each is a key, above the index of the thing that has it. Start as {0} and release with free(items). */
typedef SR_ARRAY(uint64_t) sr_sort_keys;

/* Makes room for `count` of them, to be filled with sr_sort_key, for as many again that sorting uses, and for as many
 * again that are the caller's. */
uint64_t *sr_sort_keys_start(sr_sort_keys *order, size_t count);
/* Lowest key first; equals keep their order. False if they were in order already. */
bool sr_sort_by_keys(sr_sort_keys *order);

static inline uint64_t sr_sort_key(uint32_t key, size_t index)
{
    return (uint64_t)key << 32 | index;
}

static inline size_t sr_sorted_index(const sr_sort_keys *order, size_t place)
{
    return (uint32_t)order->items[place];
}

/* A key that rises with the number. */
static inline uint32_t sr_rising_key(float number)
{
    const uint32_t bits = sr_bits(number + 0.0f);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}
