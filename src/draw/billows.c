#include "draw/billows.h"

#include "draw/layer.h"
#include "draw/tiling.h"

#include <pthread.h>

enum { SIDE = SR_BILLOWS_SIDE };

static sr_rgba texels[SIDE][SIDE];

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

/* Noise that other noise has dragged into strands. */
SR_KERNEL(spin_wisps, (float *restrict row, float y), (row, y))
{
    for (int i = 0; i < SIDE; i++) {
        const float x = ((float)i + 0.5f) / SIDE;
        const float u = x + 0.06f * sr_swell(x, y, 4, 0x51ed27U), v = y + 0.06f * sr_swell(x, y, 4, 0x9a3c11U);
        const float wide = sr_swell(u, v, 8, 0x2f6b85U) + 0.3f * sr_swell(u, v, 16, 0x7c1d43U);
        row[i] = 0.16f * sr_swell(u, v, 16, 0x3e99a7U) - sqrtf(wide * wide + 0.06f);
    }
}

/* Gives a channel a mean of a half, and eases it into 0..1. */
static void spread(int channel)
{
    double sum = 0, squares = 0;
    sr_rgba *all = (sr_rgba *)texels;
    for (int i = 0; i < SIDE * SIDE; i++) {
        sum += all[i][channel];
        squares += all[i][channel] * all[i][channel];
    }
    const float mean = (float)sum / (SIDE * SIDE), deviation = sqrtf((float)squares / (SIDE * SIDE) - mean * mean);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const float off = (all[i][channel] - mean) / (2 * deviation);
        all[i][channel] = sr_clamp(0.5f + 0.55f * off / sqrtf(1 + off * off), 0, 1);
    }
}

static void make(void)
{
    for (int y = 0; y < SIDE; y++) {
        float height[SIDE] = {0}, wisps[SIDE];
        const float down = ((float)y + 0.5f) / SIDE;
        add_lumps(height, down, 8, 1);
        add_lumps(height, down, 16, 0.42f);
        add_lumps(height, down, 32, 0.13f);
        spin_wisps(wisps, down);
        for (int x = 0; x < SIDE; x++)
            texels[y][x] = (sr_rgba){height[x], 0, 0, wisps[x]};
    }
    /* A wide difference stands for the way that light spreads within smoke. */
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            for (int reach = 1; reach <= 4; reach++) {
                texels[y][x][1] += texels[y][(x + reach) % SIDE][0] - texels[y][(x + SIDE - reach) % SIDE][0];
                texels[y][x][2] += texels[(y + reach) % SIDE][x][0] - texels[(y + SIDE - reach) % SIDE][x][0];
            }
    for (int channel = 0; channel < 4; channel++)
        spread(channel);
}

const sr_texture *sr_billows(void)
{
    static const sr_texture tile = {{{SIDE, SIDE, (const float *)texels}}, 1};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make);
    return &tile;
}
