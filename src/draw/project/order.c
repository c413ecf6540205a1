#include "draw/project/order.h"

#include <stdlib.h>
#include <string.h>

void sr_order_marks(sr_parcel *parcels, size_t count, sr_ranks *ranks)
{
    sr_marks *marks = &parcels->marks;
    for (size_t i = 1; i < count; i++) {
        const sr_marks *more = &parcels[i].marks;
        if (more->count)
            memcpy(SR_RESERVE(*marks, marks->count + more->count) + marks->count, more->items,
                   more->count * sizeof(sr_mark));
        marks->count += more->count;
    }
    const bool matters = parcels->look->blend.class != SR_BLEND_ADD;
    uint64_t *keys = sr_ranks_start(ranks, marks->count);
    for (size_t i = 0; i < marks->count; i++)
        keys[i] = sr_rank(matters ? sr_rising_key(-marks->items[i].depth) : 0, i);
    sr_ranks_sort(ranks);
}

typedef struct {
    sr_parcel *parcels;
    size_t count;
    sr_ranks *ranks; /* for each worker */
} ordering;

/* One tile's run in one parcel. A dash begins with a speck. */
typedef struct {
    char *first;
    size_t count;
} run;

static run run_of(const sr_parcel *parcel, size_t tile, bool dashes)
{
    const sr_bin_ends *ends = dashes ? &parcel->dashes.ends : &parcel->specks.ends;
    const size_t count = sr_bin_count(ends, tile);
    if (!count)
        return (run){0};
    const size_t first = ends->items[tile] - count;
    return (run){dashes ? (char *)(parcel->dashes.sorted.items + first) : (char *)(parcel->specks.sorted.items + first),
                 count};
}

/* They move a word at a time through the sort's spare room, since one tile can hold much of a crowd. */
SR_INLINE void order_runs(const ordering *work, size_t tile, sr_ranks *ranks, bool dashes)
{
    const size_t size = dashes ? sizeof(sr_dash) : sizeof(sr_speck);
    size_t total = 0;
    for (size_t p = 0; p < work->count; p++)
        total += run_of(&work->parcels[p], tile, dashes).count;
    uint64_t *keys = sr_ranks_start(ranks, total), *spare = keys + total;
    for (size_t p = 0, at = 0; p < work->count; p++) {
        const run from = run_of(&work->parcels[p], tile, dashes);
        for (size_t i = 0; i < from.count; i++, at++)
            keys[at] = sr_rank(sr_rising_key(((const sr_speck *)(from.first + i * size))->nearness), at);
    }
    if (!sr_ranks_sort(ranks))
        return;
    for (size_t word = 0; word < size; word += sizeof *spare) {
        for (size_t p = 0, at = 0; p < work->count; p++) {
            const run from = run_of(&work->parcels[p], tile, dashes);
            for (size_t i = 0; i < from.count; i++, at++)
                memcpy(&spare[at], from.first + i * size + word, sizeof *spare);
        }
        for (size_t p = 0, at = 0; p < work->count; p++) {
            const run to = run_of(&work->parcels[p], tile, dashes);
            for (size_t i = 0; i < to.count; i++, at++)
                memcpy(to.first + i * size + word, &spare[sr_ranked(ranks, at)], sizeof *spare);
        }
    }
}

static void order_tile(void *context, size_t tile, int worker)
{
    const ordering *work = context;
    order_runs(work, tile, &work->ranks[worker], false);
    order_runs(work, tile, &work->ranks[worker], true);
}

void sr_order_bins(sr_parcel *parcels, size_t count, sr_grid grid, sr_pool *pool)
{
    const size_t workers = (size_t)sr_pool_threads(pool);
    ordering work = {parcels, count, sr_alloc(workers, sizeof(sr_ranks))};
    /* One parcel is done before another thread would wake. */
    sr_pool_for(count > 1 ? pool : NULL, sr_grid_tiles(grid), order_tile, &work);
    for (size_t i = 0; i < workers; i++)
        free(work.ranks[i].items);
    free(work.ranks);
}
