/* A frame is put together in tiles that fit in cache. */
#pragma once

#include "base/memory.h"
#include "draw/image/layer.h"

#include <string.h>

/* A tile's memory has a rim, so that a splat that straddles its edge needs no clipping. */
enum {
    SR_TILE_WIDTH = 256,
    SR_TILE_HEIGHT = 64,
    SR_TILE_RIM = 4,
    SR_TILE_STRIDE = SR_TILE_WIDTH + 2 * SR_TILE_RIM,
    SR_TILE_FIRST = SR_TILE_RIM * SR_TILE_STRIDE + SR_TILE_RIM, /* pixel, within that memory */
    SR_TILE_PIXELS = SR_TILE_STRIDE * (SR_TILE_HEIGHT + 2 * SR_TILE_RIM)
};

typedef struct {
    int width, height, columns, rows;
} sr_grid;

static inline sr_grid sr_grid_of(int width, int height)
{
    return (sr_grid){width, height, (width + SR_TILE_WIDTH - 1) / SR_TILE_WIDTH,
                     (height + SR_TILE_HEIGHT - 1) / SR_TILE_HEIGHT};
}

static inline size_t sr_grid_tiles(sr_grid grid)
{
    return (size_t)grid.columns * (size_t)grid.rows;
}

static inline sr_rect sr_tile_rect(sr_grid grid, size_t tile)
{
    const int x = (int)tile % grid.columns * SR_TILE_WIDTH, y = (int)tile / grid.columns * SR_TILE_HEIGHT;
    return (sr_rect){x, y, sr_min_int(x + SR_TILE_WIDTH, grid.width), sr_min_int(y + SR_TILE_HEIGHT, grid.height)};
}

/* `memory` holds SR_TILE_PIXELS. */
static inline sr_layer sr_tile_layer(sr_grid grid, size_t tile, sr_rgba *memory)
{
    return (sr_layer){sr_tile_rect(grid, tile), memory + SR_TILE_FIRST, SR_TILE_STRIDE};
}

/* The same, in memory that is made if it is NULL. Release it with free. */
static inline sr_layer sr_tile_layer_in(sr_grid grid, size_t tile, sr_rgba **memory)
{
    if (!*memory)
        *memory = memset(sr_alloc_aligned(SR_TILE_PIXELS * sizeof(sr_rgba)), 0, SR_TILE_PIXELS * sizeof(sr_rgba));
    return sr_tile_layer(grid, tile, *memory);
}

/* All the pixels of a layer at that level. */
static inline sr_rect sr_level_rect(sr_grid frame, int level)
{
    const int margin = level ? SR_LAYER_MARGIN : 0;
    return (sr_rect){-margin, -margin, ((frame.width - 1) >> level) + 1 + margin,
                     ((frame.height - 1) >> level) + 1 + margin};
}
