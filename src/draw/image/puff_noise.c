#include "draw/image/texture.h"

#include "base/out_of_memory.h"
#include "draw/image/tiling_noise.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = SR_PUFF_NOISE_SIDE, FINE_SIDE = 2 * SIDE, SLOPE_REACH = 4 };
enum { HEIGHT, SLOPE_X, SLOPE_Y, WISPS, CHANNELS };

typedef float plane[SIDE][SIDE];

static sr_rgba texels[SIDE][SIDE];
static uint8_t fine[FINE_SIDE][FINE_SIDE][CHANNELS];

/* A dome in each cell. Where domes meet, the crease is rounded, or it would need many more pixels. */
SR_KERNEL(add_lumps, (float *restrict row, float y, int cells, float weight), (row, y, cells, weight))
{
    float sum[SIDE] = {0};
    const int cell_y = (int)(y * (float)cells);
    for (int down = -1; down <= 1; down++)
        for (int across = -1; across <= 1; across++)
            for (int i = 0; i < SIDE; i++) {
                const float x = ((float)i + 0.5f) / SIDE * (float)cells;
                const uint32_t cell = sr_mix(sr_lattice((int)x + across, cell_y + down, cells));
                const float dx = (float)((int)x + across) + 0.1f + 0.8f * sr_random(cell, 1) - x,
                            dy = (float)(cell_y + down) + 0.1f + 0.8f * sr_random(cell, 2) - y * (float)cells;
                const float dome = sr_max(1 - (dx * dx + dy * dy) / 1.21f, 0) * (0.8f + 0.2f * sr_random(cell, 3));
                const float square = dome * dome, fourth = square * square;
                sum[i] += fourth * fourth;
            }
    for (int i = 0; i < SIDE; i++)
        row[i] += weight * sqrtf(sqrtf(sum[i]));
}

SR_KERNEL(add_noise, (float *restrict row, const float *x, const float *y, int cells, uint32_t seed, float weight),
          (row, x, y, cells, seed, weight))
{
    for (int i = 0; i < SIDE; i++)
        row[i] += weight * sr_tiling_noise(x[i], y[i], cells, seed);
}

/* Noise that other noise has dragged into strands. */
static void spin_wisps(float *row, float down)
{
    float x[SIDE], y[SIDE], u[SIDE], v[SIDE], wide[SIDE] = {0};
    for (int i = 0; i < SIDE; i++) {
        u[i] = x[i] = ((float)i + 0.5f) / SIDE;
        v[i] = y[i] = down;
    }
    add_noise(u, x, y, 4, 0x51ed27U, 0.06f);
    add_noise(v, x, y, 4, 0x9a3c11U, 0.06f);
    add_noise(wide, u, v, 8, 0x2f6b85U, 1);
    add_noise(wide, u, v, 16, 0x7c1d43U, 0.3f);
    for (int i = 0; i < SIDE; i++)
        row[i] = -sqrtf(wide[i] * wide[i] + 0.06f);
    add_noise(row, u, v, 16, 0x3e99a7U, 0.16f);
}

/* A wide difference stands for the way that light spreads within smoke. */
SR_KERNEL(find_slopes, (plane * planes, int y), (planes, y))
{
    float wrapped[2 * SIDE], across[SIDE] = {0}, down[SIDE] = {0};
    for (int i = 0; i < 2 * SIDE; i++)
        wrapped[i] = planes[HEIGHT][y][(i + SIDE - SLOPE_REACH) % SIDE];
    for (int reach = 1; reach <= SLOPE_REACH; reach++) {
        const float *below = planes[HEIGHT][(y + reach) % SIDE], *above = planes[HEIGHT][(y + SIDE - reach) % SIDE];
        for (int x = 0; x < SIDE; x++) {
            across[x] += wrapped[x + SLOPE_REACH + reach] - wrapped[x + SLOPE_REACH - reach];
            down[x] += below[x] - above[x];
        }
    }
    memcpy(planes[SLOPE_X][y], across, sizeof across);
    memcpy(planes[SLOPE_Y][y], down, sizeof down);
}

/* Gives a channel a mean of a half, and eases it into 0..1. */
SR_KERNEL(spread, (plane channel), (channel))
{
    float sums[SIDE] = {0}, squares[SIDE] = {0}, mean = 0, mean_square = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            sums[x] += channel[y][x];
            squares[x] += channel[y][x] * channel[y][x];
        }
    for (int x = 0; x < SIDE; x++) {
        mean += sums[x] / (SIDE * SIDE);
        mean_square += squares[x] / (SIDE * SIDE);
    }
    const float scale = 0.5f / sqrtf(mean_square - mean * mean);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const float off = (channel[y][x] - mean) * scale;
            channel[y][x] = sr_clamp(0.5f + 0.55f * off / sqrtf(1 + off * off), 0, 1);
        }
}

/* Fills a row of the fine copy with what GL's linear filter would give there. */
SR_KERNEL(refine, (int y), (y))
{
    sr_rgba row[SIDE + 2];
    const sr_rgba *near = texels[y / 2], *far = texels[(y / 2 + (y % 2 ? 1 : SIDE - 1)) % SIDE];
    for (int x = 0; x < SIDE; x++)
        row[x + 1] = (0.75f * near[x] + 0.25f * far[x]) * 255 + 0.5f;
    row[0] = row[SIDE];
    row[SIDE + 1] = row[1];
    sr_rgba wide[FINE_SIDE];
    for (size_t x = 0; x < SIDE; x++) {
        wide[2 * x] = 0.75f * row[x + 1] + 0.25f * row[x];
        wide[2 * x + 1] = 0.75f * row[x + 1] + 0.25f * row[x + 2];
    }
    for (int i = 0; i < FINE_SIDE * CHANNELS; i++)
        ((uint8_t *)fine[y])[i] = (uint8_t)(int)((const float *)wide)[i];
}

static void make(void)
{
    plane *planes = sr_alloc(CHANNELS, sizeof *planes);
    for (int y = 0; y < SIDE; y++) {
        const float down = ((float)y + 0.5f) / SIDE;
        add_lumps(planes[HEIGHT][y], down, 8, 1);
        add_lumps(planes[HEIGHT][y], down, 16, 0.42f);
        add_lumps(planes[HEIGHT][y], down, 32, 0.13f);
        spin_wisps(planes[WISPS][y], down);
    }
    for (int y = 0; y < SIDE; y++)
        find_slopes(planes, y);
    for (int channel = 0; channel < CHANNELS; channel++)
        spread(planes[channel]);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            texels[y][x] =
                (sr_rgba){planes[HEIGHT][y][x], planes[SLOPE_X][y][x], planes[SLOPE_Y][y][x], planes[WISPS][y][x]};
    free(planes);
    for (int y = 0; y < FINE_SIDE; y++)
        refine(y);
}

const sr_texture *sr_puff_noise(void)
{
    static const sr_texture tile = {
        {{SIDE, SIDE, (const float *)texels}}, 1, .fine = {FINE_SIDE, FINE_SIDE, .bytes = (const uint8_t *)fine}};
    static sr_once_flag once = {PTHREAD_MUTEX_INITIALIZER};
    sr_once(&once, make);
    return &tile;
}
