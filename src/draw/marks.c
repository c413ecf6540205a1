#include "draw/marks.h"

#include <stdlib.h>

/* A word that falls as depth rises. */
static uint32_t nearness(float depth)
{
    const uint32_t bits = sr_bits(depth + 0.0f);
    return bits >> 31 ? bits : ~bits & 0x7fffffff;
}

void sr_marks_sort(sr_marks *marks)
{
    enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };
    const size_t count = marks->count;
    size_t ordered = 1;
    while (ordered < count && marks->items[ordered - 1].depth >= marks->items[ordered].depth)
        ordered++;
    if (ordered >= count)
        return;

    /* A radix sort of (key, index) pairs: stable, and linear in their number. */
    uint64_t *memory = sr_alloc_aligned(2 * count * sizeof *memory), *pairs = memory, *spare = memory + count;
    for (size_t i = 0; i < count; i++)
        pairs[i] = (uint64_t)nearness(marks->items[i].depth) << 32 | i;
    for (int shift = 32; shift < 64; shift += DIGIT_BITS) {
        uint32_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            next[(pairs[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[next[(pairs[i] >> shift) % DIGITS]++] = pairs[i];
        uint64_t *emptied = pairs;
        pairs = spare;
        spare = emptied;
    }
    /* As roomy as before, so that the next frame need not grow it. */
    const sr_marks sorted = {sr_alloc_aligned(marks->capacity * sizeof(sr_mark)), count, marks->capacity};
    for (size_t i = 0; i < count; i++)
        sorted.items[i] = marks->items[(uint32_t)pairs[i]];
    free(marks->items);
    free(memory);
    *marks = sorted;
}
