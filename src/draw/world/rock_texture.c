#include "draw/world/rock_texture.h"

#include "base/async_task.h"
#include "base/out_of_memory.h"
#include "draw/image/tiling_noise.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 512, LEVELS = 10, STRIDE = SIDE + 16 };

/* Each level lies under the one before, and begins with a copy of its last row and column. */
static uint32_t packed[(2 * SIDE + LEVELS) * STRIDE];
static const float lowest[4] = {-0.25f, -1.27f, -1.27f, -0.25f}, steps[4] = {1.5f / 255, 0.01f, 0.01f, 1.5f / 255};
static sr_texture texture;

typedef struct {
    float tone[SIDE], slope[2][SIDE], grass[SIDE];
} row;

/* Each cell is a chip with a tilt and a tone of its own, and some have a crack along their rim. */
SR_KERNEL(add_chips, (row *restrict out, const float *restrict u, const float *restrict v, int cells, float weight),
          (out, u, v, cells, weight))
{
    float nearest[SIDE], second[SIDE];
    uint32_t owner[SIDE] = {0};
    for (int i = 0; i < SIDE; i++)
        nearest[i] = second[i] = 9;
    for (int down = -1; down <= 1; down++)
        for (int across = -1; across <= 1; across++)
            for (int i = 0; i < SIDE; i++) {
                /* Chips are wider than high, as in bedded rock. */
                const float x = u[i] * (float)cells, y = v[i] * (float)cells * 2;
                const int column = (int)x + across, line = (int)y + down;
                const uint32_t cell = sr_mix(sr_lattice(column * 2, line, cells * 2));
                const float dx = (float)column + sr_random(cell, 1) - x, dy = (float)line + sr_random(cell, 2) - y;
                const float away = dx * dx + dy * dy;
                second[i] = sr_min(second[i], sr_max(away, nearest[i]));
                owner[i] = away < nearest[i] ? cell : owner[i];
                nearest[i] = sr_min(away, nearest[i]);
            }
    for (int i = 0; i < SIDE; i++) {
        const float inside = sr_min((second[i] - nearest[i]) * (float)SIDE / (float)cells / 12, 1);
        const float open = sr_clamp(sr_tiling_noise(u[i], v[i], 8, (uint32_t)cells) * 2, 0, 1);
        out->tone[i] += weight * (0.22f * (sr_random(owner[i], 3) - 0.5f) - 0.45f * open * (1 - inside));
        out->slope[0][i] += weight * inside * (sr_random(owner[i], 4) - 0.5f) * 0.7f;
        out->slope[1][i] += weight * inside * (sr_random(owner[i], 5) - 0.5f);
    }
}

SR_KERNEL(add_grain, (row *restrict out, const float *restrict v, int cells), (out, v, cells))
{
    const float clumps = cells <= 8 ? 0.13f : cells >= 128 ? 0.22f : 0.1f;
    for (int i = 0; i < SIDE; i++) {
        const float u = ((float)i + 0.5f) / SIDE, a = sr_tiling_noise(u, v[i], cells, 0x51ed27U),
                    b = sr_tiling_noise(u, v[i], cells, 0x9a3c11U);
        out->tone[i] += 0.08f * a;
        out->slope[0][i] += 0.07f * b;
        out->slope[1][i] += 0.07f * a;
        out->grass[i] += clumps * b;
    }
}

SR_KERNEL(bend, (float *restrict out, const float *restrict heights, int cells, uint32_t seed, float weight),
          (out, heights, cells, seed, weight))
{
    for (int i = 0; i < SIDE; i++)
        out[i] += weight * sr_tiling_noise(((float)i + 0.5f) / SIDE, heights[i], cells, seed);
}

static void warp(float *u, float *v, const float *heights)
{
    for (int i = 0; i < SIDE; i++) {
        u[i] = 1 + ((float)i + 0.5f) / SIDE;
        v[i] = 1 + heights[i];
    }
    bend(u, heights, 8, 0x2f6b85U, 0.02f);
    bend(u, heights, 32, 0x2f6b85U, 0.004f);
    bend(v, heights, 4, 0x7c1d43U, 0.02f);
    bend(v, heights, 32, 0x7c1d43U, 0.004f);
}

SR_INLINE int first_row(int level)
{
    return 2 * SIDE - (2 * SIDE >> level) + level;
}

static void pack(const sr_rgba *texels, int level)
{
    const int side = SIDE >> level;
    for (int y = 0; y <= side; y++)
        for (int x = 0; x <= side; x++) {
            const sr_rgba texel = texels[((y - 1) & (side - 1)) * side + ((x - 1) & (side - 1))];
            uint32_t bytes = 0;
            for (int channel = 0; channel < 4; channel++)
                bytes |= (uint32_t)sr_clamp((texel[channel] - lowest[channel]) * (1 / steps[channel]) + 0.5f, 0, 255)
                         << 8 * channel;
            packed[(first_row(level) + y) * STRIDE + x] = bytes;
        }
}

static void make(void)
{
    sr_rgba *texels = sr_alloc_aligned(sizeof *texels * SIDE * SIDE);
    for (int y = 0; y < SIDE; y++) {
        row line = {0};
        /* Given one height for a whole row, the compiler branches on it and gives up vectorising. */
        float u[SIDE], v[SIDE], heights[SIDE];
        for (int x = 0; x < SIDE; x++)
            heights[x] = ((float)y + 0.5f) / SIDE;
        warp(u, v, heights);
        add_chips(&line, u, v, 4, 0.8f);
        add_chips(&line, u, v, 16, 0.55f);
        for (int cells = 4; cells <= 256; cells *= 2)
            add_grain(&line, heights, cells);
        for (int x = 0; x < SIDE; x++)
            texels[y * SIDE + x] =
                (sr_rgba){0.5f + line.tone[x], line.slope[0][x], line.slope[1][x], 0.5f + line.grass[x]};
    }
    for (int level = 0, side = SIDE; level < LEVELS; level++, side /= 2) {
        pack(texels, level);
        for (int i = 0, half = side / 2; i < half * half; i++) {
            const sr_rgba *above = texels + (size_t)(i / half * 2 * side + i % half * 2);
            texels[i] = (above[0] + above[1] + above[side] + above[side + 1]) / 4;
        }
    }
    free(texels);
}

/* Two channels at once, which lie in alternate bytes. The four weights add up to 256. */
SR_INLINE uint32_t weigh(const uint32_t texels[4], const uint32_t weights[4], int shift)
{
    return (texels[0] >> shift & 0xff00ff) * weights[0] + (texels[1] >> shift & 0xff00ff) * weights[1] +
           (texels[2] >> shift & 0xff00ff) * weights[2] + (texels[3] >> shift & 0xff00ff) * weights[3];
}

SR_INLINE float channel_of(uint32_t weighed, int channel)
{
    return lowest[channel] + (float)(int)weighed * (steps[channel] / 256);
}

SR_KERNEL(read_texels,
          (const float *restrict u, const float *restrict v, const float *restrict level, int first, int past,
           sr_lanes *restrict out),
          (u, v, level, first, past, out))
{
    _Alignas(64) uint32_t corner[SR_BLOCK], across[SR_BLOCK], down[SR_BLOCK], upper[2 * SR_BLOCK], lower[2 * SR_BLOCK];
    for (ptrdiff_t i = first; i < past; i++) {
        /* In 256ths of a texel. The mask does the repeating. */
        const int mip = (int)level[i], last = (SIDE >> mip) - 1;
        const int x = (sr_to_int(u[i] * (SIDE * 256)) >> mip) + 128, y = (sr_to_int(v[i] * (SIDE * 256)) >> mip) + 128;
        corner[i] = (uint32_t)((first_row(mip) + (y >> 8 & last)) * STRIDE + (x >> 8 & last));
        across[i] = x & 255;
        down[i] = y & 255;
    }
    for (ptrdiff_t i = first; i < past; i++) {
        memcpy(&upper[2 * i], &packed[corner[i]], 2 * sizeof *packed);
        memcpy(&lower[2 * i], &packed[(size_t)corner[i] + STRIDE], 2 * sizeof *packed);
    }
    for (ptrdiff_t i = first; i < past; i++) {
        const uint32_t both = (across[i] * down[i] + 128) >> 8;
        const uint32_t texels[4] = {upper[2 * i], upper[2 * i + 1], lower[2 * i], lower[2 * i + 1]},
                       weights[4] = {256 - across[i] - down[i] + both, across[i] - both, down[i] - both, both};
        const uint32_t even = weigh(texels, weights, 0), odd = weigh(texels, weights, 8);
        out[0][i] = channel_of(even & 0xffff, 0);
        out[1][i] = channel_of(odd & 0xffff, 1);
        out[2][i] = channel_of(even >> 16, 2);
        out[3][i] = channel_of(odd >> 16, 3);
    }
}

static void make_once(void *unused)
{
    (void)unused;
    static sr_once_flag once = {PTHREAD_MUTEX_INITIALIZER};
    sr_once(&once, make);
}

/* If memory runs out, the first reader tries again. */
static void *make_ahead(void *unused)
{
    sr_try_memory(make_once, NULL);
    return unused;
}

void sr_stone_read(const float *u, const float *v, const float *level, int first, int past, sr_lanes *out)
{
    make_once(NULL);
    read_texels(u, v, level, first, past, out);
}

static atomic_bool awaited;

void sr_rock_texture_prepare(void)
{
    if (atomic_exchange(&awaited, false))
        sr_async_task_start(make_ahead, NULL);
}

static void describe(void)
{
    for (; texture.mip_count < LEVELS; texture.mip_count++)
        texture.mips[texture.mip_count] = (sr_mip){SIDE >> texture.mip_count, SIDE >> texture.mip_count};
    awaited = true;
}

const sr_texture *sr_stone_texture(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe);
    return &texture;
}
