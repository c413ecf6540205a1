#include "draw/splat/splat.h"

#include "value/block.h"

#include <stdlib.h>

/* A rectangle of tiles in a word: the first, then how many more columns and rows. */
enum { MORE_COLUMNS = 16, MORE_ROWS = 24 };

void sr_splats_release(sr_splats *splats)
{
    free(splats->binned.items);
    free(splats->ends.items);
    free(splats->shapes.items);
}

SR_INLINE uint32_t tiles_under(const sr_splat *splat, sr_vec2 reach, sr_grid grid)
{
    const float last_x = (float)grid.width - 1, last_y = (float)grid.height - 1;
    const uint32_t left = (uint32_t)(int)sr_clamp(splat->x - reach.x, 0, last_x) / SR_TILE_WIDTH,
                   right = (uint32_t)(int)sr_clamp(splat->x + reach.x, 0, last_x) / SR_TILE_WIDTH,
                   top = (uint32_t)(int)sr_clamp(splat->y - reach.y, 0, last_y) / SR_TILE_HEIGHT,
                   bottom = (uint32_t)(int)sr_clamp(splat->y + reach.y, 0, last_y) / SR_TILE_HEIGHT;
    return (top * (uint32_t)grid.columns + left) | (right - left) << MORE_COLUMNS | (bottom - top) << MORE_ROWS;
}

/* Right for points and round splats. Gives the kinds. */
SR_KERNEL(find_tiles,
          (const sr_splat *restrict records, size_t count, sr_grid grid, uint32_t *restrict tiles, unsigned *kinds),
          (records, count, grid, tiles, kinds))
{
    int points = 0, rounds = 0;
    for (size_t i = 0; i < count; i++) {
        const int kind = (int)(records[i].shape >> SR_SPLAT_KIND_SHIFT);
        const float reach = 1.51f + sr_from_bits(records[i].shape & -(uint32_t)(kind == SR_SPLAT_ROUND)) / 2;
        tiles[i] = tiles_under(&records[i], (sr_vec2){reach, reach}, grid);
        points |= kind == SR_SPLAT_POINT;
        rounds |= kind == SR_SPLAT_ROUND;
    }
    *kinds = (unsigned)(points << SR_SPLAT_POINT | rounds << SR_SPLAT_ROUND);
}

static sr_vec2 reach_of(const sr_splats *splats, const sr_splat *splat)
{
    if (sr_splat_kind_of(splat) == SR_SPLAT_SPRITE)
        return sr_sprite_reach(sr_splat_shape(splats, splat));
    const sr_line *line = sr_splat_shape(splats, splat);
    const sr_vec2 half = sr_vec2_scale(line->half, 1 + line->smear);
    const float beyond = line->wide ? 11 : 4;
    return (sr_vec2){fabsf(half.x) + beyond, fabsf(half.y) + beyond};
}

/* Counts each record in every tile that it touches and, given somewhere to, puts it there. */
SR_INLINE void deal(const sr_splat_array *records, const uint32_t *tiles, uint32_t columns, uint32_t *restrict next,
                    sr_splat *restrict binned)
{
    const sr_splat *items = records->items;
    for (size_t i = 0, count = records->count; i < count; i++) {
        const uint32_t first = (uint16_t)tiles[i], place = next[first]++;
        if (binned)
            binned[place] = items[i];
        if (tiles[i] == first)
            continue;
        for (uint32_t row = 0; row <= tiles[i] >> MORE_ROWS; row++)
            for (uint32_t column = !row; column <= (uint8_t)(tiles[i] >> MORE_COLUMNS); column++) {
                const uint32_t beside = next[first + row * columns + column]++;
                if (binned)
                    binned[beside] = items[i];
            }
    }
}

void sr_splats_bin(sr_splats *splats, const sr_splat_array *records, sr_grid grid)
{
    splats->count = records->count;
    splats->ends.count = splats->kinds = 0;
    if (!records->count)
        return;
    splats->ends.count = sr_grid_tiles(grid);
    uint32_t *next = memset(SR_RESERVE(splats->ends, splats->ends.count), 0, splats->ends.count * sizeof *next);
    uint32_t *tiles = sr_alloc_aligned(records->count * sizeof *tiles), total = 0;
    find_tiles(records->items, records->count, grid, tiles, &splats->kinds);
    for (size_t i = 0; splats->shapes.count && i < records->count; i++) {
        const sr_splat *splat = &records->items[i];
        splats->kinds |= 1U << sr_splat_kind_of(splat);
        if (sr_splat_kind_of(splat) >= SR_SPLAT_LINE)
            tiles[i] = tiles_under(splat, reach_of(splats, splat), grid);
    }
    deal(records, tiles, (uint32_t)grid.columns, next, NULL);
    for (size_t tile = 0; tile < splats->ends.count; tile++) {
        const uint32_t count = next[tile];
        next[tile] = total;
        total += count;
    }
    /* Clearing it brings it into cache in order, and gives the splatter whole vectors to read at the end. */
    const size_t room = (size_t)total + SR_LANE_STEP;
    deal(records, tiles, (uint32_t)grid.columns, next,
         memset(SR_RESERVE(splats->binned, room), 0, room * sizeof(sr_splat)));
    free(tiles);
}
