#include "draw/splat/specks.h"

#include "draw/splat/bump.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP = 128, LANES = 16 };

/* The tile of each speck's first pixel, times 4, plus 1 if it spills into the next column and 2 into the next row. */
SR_KERNEL(find_homes, (const sr_speck *restrict specks, size_t count, sr_grid grid, uint32_t *restrict homes),
          (specks, count, grid, homes))
{
    for (size_t i = 0; i < count; i++) {
        const int x = sr_first_pixel(specks[i].x), y = sr_first_pixel(specks[i].y);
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

uint32_t *sr_bins_clear(sr_bin_ends *ends, sr_grid grid)
{
    ends->count = sr_grid_tiles(grid);
    return memset(SR_RESERVE(*ends, ends->count), 0, ends->count * sizeof(uint32_t));
}

size_t sr_bins_start(sr_bin_ends *ends)
{
    uint32_t total = 0;
    for (size_t tile = 0; tile < ends->count; tile++) {
        const uint32_t count = ends->items[tile];
        ends->items[tile] = total;
        total += count;
    }
    return total;
}

void sr_specks_bin(sr_speck_bins *bins, const sr_specks *specks, sr_grid grid)
{
    bins->ends.count = 0;
    if (!specks->count)
        return;
    uint32_t *homes = sr_alloc_aligned(specks->count * sizeof *homes), *next = sr_bins_clear(&bins->ends, grid);
    find_homes(specks->items, specks->count, grid, homes);
    deal(specks, homes, (unsigned)grid.columns, next, NULL);
    const size_t total = sr_bins_start(&bins->ends);
    /* Clearing it brings it into cache in order, and gives draw_group whole vectors to read at the end. */
    sr_speck *sorted = memset(SR_RESERVE(bins->sorted, total + LANES), 0, (total + LANES) * sizeof *sorted);
    deal(specks, homes, (unsigned)grid.columns, next, sorted);
    free(homes);
}

void sr_speck_bins_release(sr_speck_bins *bins)
{
    free(bins->sorted.items);
    free(bins->ends.items);
}

/* `objects` is the inverse depth of its pixels, or NULL if nothing can hide it. */
SR_INLINE void splat(sr_rgba *corner, const sr_speck *speck, const float *across, const float *down,
                     const float *objects, bool covers)
{
    const sr_rgba light = speck->light;
    const sr_rgba row[4] = {light * across[0], light * across[GROUP], light * across[2 * GROUP],
                            light * across[3 * GROUP]};
    for (int y = 0; y < 4; y++) {
        const float share = down[y * GROUP];
        for (int x = 0; x < 4; x++) {
            const int at = y * SR_TILE_STRIDE + x;
            const sr_rgba part = row[x] * (objects && objects[at] > speck->inverse_depth ? 0 : share);
            SR_DEPOSIT(corner[at], part, covers);
        }
    }
}

/* The commonest case, two pixels at a time. */
SR_INLINE void splat_added(sr_rgba *corner, sr_rgba light, const float *across, const float *down)
{
    const sr_rgba_pair both = SR_PAIR_OF(light, light);
    const float a = across[0], b = across[GROUP], c = across[2 * GROUP], d = across[3 * GROUP];
    const sr_rgba_pair left = both * (sr_rgba_pair){a, a, a, a, b, b, b, b},
                       right = both * (sr_rgba_pair){c, c, c, c, d, d, d, d};
    for (int y = 0; y < 4; y++) {
        sr_rgba_pair *row = (sr_rgba_pair *)(corner + (ptrdiff_t)y * SR_TILE_STRIDE);
        const float share = down[y * GROUP];
        row[0] += left * share;
        row[1] += right * share;
    }
}

SR_KERNEL(draw_group, (const sr_speck *restrict specks, int count, const sr_canvas *canvas, const sr_speck *next),
          (specks, count, canvas, next))
{
    const sr_canvas onto = *canvas;
    const float scale = (float)(1 << onto.level), shrink = 1 / scale;
    _Alignas(64) float across[4 * GROUP], down[4 * GROUP];
    int corner[GROUP];
    /* Reading the records in the loop below would leave its last lanes to scalar code. */
    float x[GROUP], y[GROUP], variance[GROUP];
    const int lanes = (count + LANES - 1) & -LANES;
    for (int i = 0; i < lanes; i++) {
        x[i] = specks[i].x * shrink;
        y[i] = specks[i].y * shrink;
        variance[i] = specks[i].variance;
    }
    for (int i = 0; i < lanes; i++) {
        const float sharpness = sr_bump_sharpness(variance[i]) * scale;
        sr_bump_spread(x[i], sharpness, shrink, across, GROUP, i);
        sr_bump_spread(y[i], sharpness, shrink, down, GROUP, i);
        corner[i] =
            (sr_first_pixel(y[i]) - onto.layer.rect.y0) * SR_TILE_STRIDE + sr_first_pixel(x[i]) - onto.layer.rect.x0;
    }
    for (int i = 0; i < count; i++) {
        __builtin_prefetch(next + i);
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): `lanes` is never less than `count`.
        sr_rgba *pixels = onto.layer.pixels + corner[i];
        if (specks[i].inverse_depth < onto.nearest)
            splat(pixels, &specks[i], across + i, down + i, onto.inverse_depth + corner[i], onto.covers);
        else if (onto.covers)
            splat(pixels, &specks[i], across + i, down + i, NULL, true);
        else
            splat_added(pixels, specks[i].light, across + i, down + i);
    }
}

static const sr_speck *run_of(const sr_speck_bins *bins, size_t tile)
{
    return bins->sorted.items + bins->ends.items[tile] - sr_bin_count(&bins->ends, tile);
}

void sr_specks_draw(const sr_speck_bins *bins, const sr_speck_bins *following, size_t tile, const sr_canvas *onto)
{
    for (size_t left = sr_bin_count(&bins->ends, tile); left > 0;) {
        const int count = left < GROUP ? (int)left : GROUP;
        const sr_speck *group = bins->sorted.items + bins->ends.items[tile] - left;
        left -= (size_t)count;
        draw_group(group, count, onto,
                   left || !following || !following->ends.count ? group + count : run_of(following, tile));
    }
}
