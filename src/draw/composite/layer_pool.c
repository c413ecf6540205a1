#include "draw/composite/layer_pool.h"

#include <stdlib.h>

void sr_layer_pool_release(sr_layer_pool *pool)
{
    for (size_t i = 0; i < pool->blocks.count; i++)
        free(pool->blocks.items[i]);
    for (size_t i = 0; i < pool->upsamplings.count; i++) {
        sr_upsampling_release(pool->upsamplings.items[i]);
        free(pool->upsamplings.items[i]);
    }
    free((void *)pool->blocks.items);
    free((void *)pool->upsamplings.items);
}

void sr_layer_pool_reset(sr_layer_pool *pool)
{
    for (; pool->blocks.count > 1; pool->blocks.count--) {
        free(pool->blocks.items[0]);
        memmove((void *)pool->blocks.items, (void *)(pool->blocks.items + 1),
                (pool->blocks.count - 1) * sizeof(sr_rgba *));
    }
    pool->used = pool->taken = pool->upsamplings_used = 0;
}

sr_rgba *sr_layer_pool_pixels(sr_layer_pool *pool, size_t count)
{
    enum { PIXELS_A_LINE = 4 };
    const size_t size = (count + PIXELS_A_LINE - 1) / PIXELS_A_LINE * PIXELS_A_LINE;
    pool->taken += size;
    if (pool->used + size > pool->capacity) {
        /* Room for the next frame's in one block, though only what is used is ever touched. */
        sr_rgba *block = sr_alloc_aligned((pool->taken + pool->taken / 2) * sizeof(sr_rgba));
        SR_PUSH(pool->blocks, block);
        pool->capacity = pool->taken + pool->taken / 2;
        pool->used = 0;
    }
    pool->used += size;
    return pool->blocks.items[pool->blocks.count - 1] + pool->used - size;
}

sr_layer sr_layer_pool_take(sr_layer_pool *pool, sr_rect rect)
{
    return (sr_layer){rect, sr_layer_pool_pixels(pool, sr_rect_index(rect, rect.x0, rect.y1)),
                      (size_t)(rect.x1 - rect.x0)};
}

sr_upsampling *sr_layer_pool_upsampling(sr_layer_pool *pool, sr_rect all)
{
    if (pool->upsamplings_used == pool->upsamplings.count) {
        sr_upsampling *fresh = sr_alloc(1, sizeof *fresh);
        SR_PUSH(pool->upsamplings, fresh);
    }
    pool->taken += sr_rect_index(all, all.x0, all.y1);
    return pool->upsamplings.items[pool->upsamplings_used++];
}
