/* Noise for textures that repeat. `cells` is a power of two. */
#pragma once

#include "value/noise.h"

SR_INLINE uint32_t sr_lattice(int x, int y, int cells)
{
    return (uint32_t)(x & (cells - 1)) * SR_NOISE_STEP_X + (uint32_t)(y & (cells - 1)) * SR_NOISE_STEP_Y +
           (uint32_t)cells;
}

/* Gradient noise that repeats as x and y pass 1. */
SR_INLINE float sr_tiling_noise(float x, float y, int cells, uint32_t seed)
{
    const float left = sr_floor(x * (float)cells), top = sr_floor(y * (float)cells);
    const float u = x * (float)cells - left, v = y * (float)cells - top;
    const int column = (int)left, row = (int)top;
    const float upper = sr_noise_fade(sr_noise_corner(sr_lattice(column, row, cells) ^ seed, u, v, 0),
                                      sr_noise_corner(sr_lattice(column + 1, row, cells) ^ seed, u - 1, v, 0), u);
    const float lower =
        sr_noise_fade(sr_noise_corner(sr_lattice(column, row + 1, cells) ^ seed, u, v - 1, 0),
                      sr_noise_corner(sr_lattice(column + 1, row + 1, cells) ^ seed, u - 1, v - 1, 0), u);
    return sr_noise_fade(upper, lower, v);
}
