#include "draw/project/order.h"

#include <stdlib.h>
#include <string.h>

void sr_order_sprites(sr_draw_batch *batches, size_t count, sr_sort_keys *order)
{
    sr_sprites *sprites = &batches->sprites;
    for (size_t i = 1; i < count; i++) {
        const sr_sprites *more = &batches[i].sprites;
        if (more->count)
            memcpy(SR_RESERVE(*sprites, sprites->count + more->count) + sprites->count, more->items,
                   more->count * sizeof(sr_sprite));
        sprites->count += more->count;
    }
    const bool matters = batches->look->blend.class != SR_BLEND_ADD;
    uint64_t *keys = sr_sort_keys_start(order, sprites->count);
    for (size_t i = 0; i < sprites->count; i++)
        keys[i] = sr_sort_key(matters ? sr_rising_key(-sprites->items[i].depth) : 0, i);
    sr_sort_by_keys(order);
}

typedef struct {
    sr_draw_batch *batches;
    size_t count;
    sr_sort_keys *order; /* for each worker */
} ordering;

/* One tile's run in one batch. A dash begins with a speck. */
typedef struct {
    char *first;
    size_t count;
} run;

static run run_of(const sr_draw_batch *batch, size_t tile, bool dashes)
{
    const sr_bin_ends *ends = dashes ? &batch->dashes.ends : &batch->specks.ends;
    const size_t count = sr_bin_count(ends, tile);
    if (!count)
        return (run){0};
    const size_t first = ends->items[tile] - count;
    return (run){dashes ? (char *)(batch->dashes.sorted.items + first) : (char *)(batch->specks.sorted.items + first),
                 count};
}

/* They move a word at a time through the sort's spare room, since one tile can hold much of a crowd. */
SR_INLINE void order_runs(const ordering *work, size_t tile, sr_sort_keys *order, bool dashes)
{
    const size_t size = dashes ? sizeof(sr_dash) : sizeof(sr_speck);
    size_t total = 0;
    for (size_t p = 0; p < work->count; p++)
        total += run_of(&work->batches[p], tile, dashes).count;
    uint64_t *keys = sr_sort_keys_start(order, total), *spare = keys + total;
    for (size_t p = 0, at = 0; p < work->count; p++) {
        const run from = run_of(&work->batches[p], tile, dashes);
        for (size_t i = 0; i < from.count; i++, at++)
            keys[at] = sr_sort_key(sr_rising_key(((const sr_speck *)(from.first + i * size))->inverse_depth), at);
    }
    if (!sr_sort_by_keys(order))
        return;
    for (size_t word = 0; word < size; word += sizeof *spare) {
        for (size_t p = 0, at = 0; p < work->count; p++) {
            const run from = run_of(&work->batches[p], tile, dashes);
            for (size_t i = 0; i < from.count; i++, at++)
                memcpy(&spare[at], from.first + i * size + word, sizeof *spare);
        }
        for (size_t p = 0, at = 0; p < work->count; p++) {
            const run to = run_of(&work->batches[p], tile, dashes);
            for (size_t i = 0; i < to.count; i++, at++)
                memcpy(to.first + i * size + word, &spare[sr_sorted_index(order, at)], sizeof *spare);
        }
    }
}

static void order_tile(void *context, size_t tile, int worker)
{
    const ordering *work = context;
    order_runs(work, tile, &work->order[worker], false);
    order_runs(work, tile, &work->order[worker], true);
}

void sr_order_bins(sr_draw_batch *batches, size_t count, sr_grid grid, sr_pool *pool)
{
    const size_t workers = (size_t)sr_pool_threads(pool);
    ordering work = {batches, count, sr_alloc(workers, sizeof(sr_sort_keys))};
    /* One batch is done before another thread would wake. */
    sr_pool_for(count > 1 ? pool : NULL, sr_grid_tiles(grid), order_tile, &work);
    for (size_t i = 0; i < workers; i++)
        free(work.order[i].items);
    free(work.order);
}
