/* Sorting births. */
#include "sim/birth/birth.h"

#include <stdlib.h>

static int compare_births(const void *first, const void *second)
{
    const sr_birth *a = first, *b = second;
    if (a->tick != b->tick)
        return a->tick < b->tick ? -1 : 1;
    if (a->fraction != b->fraction)
        return a->fraction < b->fraction ? -1 : 1;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    const uint32_t a_parent = a->parent ? a->parent->key : 0, b_parent = b->parent ? b->parent->key : 0;
    return SR_COMPARE(a_parent, b_parent);
}

static void sort_run(sr_birth *births, size_t count)
{
    if (count > 16) {
        qsort(births, count, sizeof *births, compare_births);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const sr_birth moved = births[i];
        size_t place = i;
        for (; place > 0 && compare_births(&births[place - 1], &moved) > 0; place--)
            births[place] = births[place - 1];
        births[place] = moved;
    }
}

static size_t bucket_of(const sr_birth *birth, int32_t first_tick, double buckets_a_tick)
{
    return (size_t)(((double)(birth->tick - first_tick) + birth->fraction) * buckets_a_tick);
}

/* Children are spread about evenly in time, so dealing them by time leaves little to compare. */
void sr_births_sort(sr_births *births)
{
    const size_t count = births->count;
    bool ordered = true;
    int32_t first = INT32_MAX, last = 0;
    for (size_t i = 0; i < count; i++) {
        ordered = ordered && (i == 0 || compare_births(&births->items[i - 1], &births->items[i]) <= 0);
        first = sr_min_int(first, births->items[i].tick);
        last = sr_max_int(last, births->items[i].tick);
    }
    if (ordered)
        return;
    const double buckets_a_tick = (double)count / (last - first + 1);
    uint32_t *next = sr_alloc(count + 2, sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[bucket_of(&births->items[i], first, buckets_a_tick) + 1]++;
    for (size_t bucket = 1; bucket <= count; bucket++)
        next[bucket] += next[bucket - 1];
    sr_births sorted = {.count = count};
    SR_RESERVE(sorted, count);
    for (size_t i = 0; i < count; i++)
        sorted.items[next[bucket_of(&births->items[i], first, buckets_a_tick)]++] = births->items[i];
    for (size_t bucket = 0, start = 0; bucket <= count; start = next[bucket++])
        sort_run(sorted.items + start, next[bucket] - start);
    free(next);
    free(births->items);
    *births = sorted;
}
