#include "draw/specks.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP = 128 };

/* Narrower than this, a moving speck would pulse as it crosses from pixel to pixel. */
#define LEAST_VARIANCE 0.09f

/* The first of the four pixels along an axis. */
SR_INLINE int first_pixel(float centre)
{
    return (int)(centre + (16 - 1.5f)) - 16;
}

/* The tile of each speck's first pixel, times 4, plus 1 if it spills into the next column and 2 into the next row. */
SR_KERNEL(find_homes, (const sr_speck *restrict specks, size_t count, sr_grid grid, uint32_t *restrict homes),
          (specks, count, grid, homes))
{
    for (size_t i = 0; i < count; i++) {
        const int x = first_pixel(specks[i].x), y = first_pixel(specks[i].y);
        const unsigned left = (unsigned)sr_min_int(sr_max_int(x, 0), grid.width - 1) / SR_TILE_WIDTH;
        const unsigned right = (unsigned)sr_max_int(sr_min_int(x + 3, grid.width - 1), 0) / SR_TILE_WIDTH;
        const unsigned top = (unsigned)sr_min_int(sr_max_int(y, 0), grid.height - 1) / SR_TILE_HEIGHT;
        const unsigned bottom = (unsigned)sr_max_int(sr_min_int(y + 3, grid.height - 1), 0) / SR_TILE_HEIGHT;
        homes[i] = (top * (unsigned)grid.columns + left) * 4 + (right - left) + (bottom - top) * 2;
    }
}

/* Counts each speck in every tile it touches and, given somewhere to, puts it there. */
SR_INLINE void deal(const sr_specks *specks, const uint32_t *homes, unsigned columns, uint32_t *restrict next,
                    sr_speck *restrict sorted)
{
    const sr_speck *items = specks->items;
    for (size_t i = 0, count = specks->count; i < count; i++) {
        const uint32_t spill = homes[i] & 3, tile = homes[i] >> 2, place = next[tile]++;
        if (sorted)
            sorted[place] = items[i];
        for (uint32_t way = 1; way <= spill; way++)
            if ((way & spill) == way) {
                const uint32_t beside = next[tile + (way & 1) + (way >> 1) * columns]++;
                if (sorted)
                    sorted[beside] = items[i];
            }
    }
}

void sr_specks_bin(sr_speck_bins *bins, const sr_specks *specks, sr_grid grid)
{
    bins->ends.count = specks->count ? sr_grid_tiles(grid) : 0;
    if (!specks->count)
        return;
    uint32_t *homes = sr_alloc_aligned(specks->count * sizeof *homes);
    find_homes(specks->items, specks->count, grid, homes);
    uint32_t *next = memset(SR_RESERVE(bins->ends, bins->ends.count), 0, bins->ends.count * sizeof *next);
    deal(specks, homes, (unsigned)grid.columns, next, NULL);
    uint32_t total = 0;
    for (size_t tile = 0; tile < bins->ends.count; tile++) {
        const uint32_t count = next[tile];
        next[tile] = total;
        total += count;
    }
    deal(specks, homes, (unsigned)grid.columns, next, SR_RESERVE(bins->sorted, total));
    free(homes);
}

void sr_speck_bins_release(sr_speck_bins *bins)
{
    free(bins->sorted.items);
    free(bins->ends.items);
}

/* The share of a (1 - x^2)^2 bump that lies left of x, less a half. */
SR_INLINE float bump_share(float x)
{
    x = sr_clamp(x, -1, 1);
    const float square = x * x;
    return x * (15.0f / 16 + square * (-10.0f / 16 + square * (3.0f / 16)));
}

/* The outer pixels take the tails, so the four always sum to 1. */
SR_INLINE void spread(float centre, float sharpness, float (*weight)[GROUP], int i)
{
    const float border = (float)first_pixel(centre) + 1 - centre;
    const float a = bump_share(border * sharpness), b = bump_share((border + 1) * sharpness),
                c = bump_share((border + 2) * sharpness);
    weight[0][i] = a + 0.5f;
    weight[1][i] = b - a;
    weight[2][i] = c - b;
    weight[3][i] = 0.5f - c;
}

SR_INLINE void splat(sr_rgba *corner, sr_rgba light, float (*across)[GROUP], float (*down)[GROUP], int i, bool covers)
{
    const sr_rgba row[4] = {light * across[0][i], light * across[1][i], light * across[2][i], light * across[3][i]};
    for (int y = 0; y < 4; y++) {
        const float share = down[y][i];
        for (int x = 0; x < 4; x++) {
            sr_rgba *pixel = &corner[y * SR_TILE_STRIDE + x];
            const sr_rgba part = row[x] * share;
            /* The bump peaks above a flat figure of the same spread, and nothing may cover more than all. */
            *pixel = covers ? *pixel * (1 - sr_min(part[3], 1)) + part / sr_max(part[3], 1) : *pixel + part;
        }
    }
}

SR_KERNEL(draw_group, (const sr_speck *restrict specks, int count, const sr_layer *onto, bool covers),
          (specks, count, onto, covers))
{
    float across[4][GROUP], down[4][GROUP];
    int corner[GROUP];
    const int x0 = onto->rect.x0, y0 = onto->rect.y0;
    for (int i = 0; i < count; i++) {
        const float sharpness = 1 / sqrtf(7 * sr_max(specks[i].variance, LEAST_VARIANCE));
        spread(specks[i].x, sharpness, across, i);
        spread(specks[i].y, sharpness, down, i);
        corner[i] = (first_pixel(specks[i].y) - y0) * SR_TILE_STRIDE + first_pixel(specks[i].x) - x0;
    }
    sr_rgba *pixels = onto->pixels;
    if (covers)
        for (int i = 0; i < count; i++)
            splat(pixels + corner[i], specks[i].light, across, down, i, true);
    else
        for (int i = 0; i < count; i++)
            splat(pixels + corner[i], specks[i].light, across, down, i, false);
}

void sr_specks_draw(const sr_speck_bins *bins, size_t tile, const sr_layer *onto, bool covers)
{
    for (size_t left = sr_specks_in_tile(bins, tile); left > 0;) {
        const int count = left < GROUP ? (int)left : GROUP;
        draw_group(bins->sorted.items + bins->ends.items[tile] - left, count, onto, covers);
        left -= (size_t)count;
    }
}
