#include "draw/image/sort_keys.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

uint64_t *sr_sort_keys_start(sr_sort_keys *order, size_t count)
{
    order->count = count;
    return SR_RESERVE(*order, 3 * count);
}

/* A radix sort, which passes over the digits in which no two keys differ. */
bool sr_sort_by_keys(sr_sort_keys *order)
{
    const size_t count = order->count;
    uint64_t *from = order->items, *to = from + count, differing = 0;
    bool ordered = true;
    for (size_t i = 1; i < count; i++) {
        differing |= from[i] ^ from[0];
        ordered &= from[i - 1] <= from[i];
    }
    if (ordered)
        return false;
    for (int shift = 32; shift < 64; shift += DIGIT_BITS) {
        if ((differing >> shift) % DIGITS == 0)
            continue;
        uint32_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            next[(from[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[next[(from[i] >> shift) % DIGITS]++] = from[i];
        uint64_t *emptied = from;
        from = to;
        to = emptied;
    }
    if (from != order->items)
        memcpy(order->items, from, count * sizeof *from);
    return true;
}
