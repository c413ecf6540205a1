/* Smooth gradient noise. Gradients come straight from a hash, so a loop over it vectorises with no gathers. */
#pragma once

#include "base/hash.h"
#include "base/maths.h"

/* A value, and its derivative along each axis. */
typedef struct {
    float value, dx, dy, dz;
} sr_noise_sample;

/* The random plane through one lattice point, seen from an offset to that point. */
SR_INLINE sr_noise_sample sr_noise_corner(uint32_t point, float x, float y, float z)
{
    const uint32_t hash = sr_mix(point);
    const float dx = (float)(int32_t)hash * 0x1p-30f;
    const float dy = (float)(int32_t)(hash << 10) * 0x1p-30f;
    const float dz = (float)(int32_t)(hash << 20) * 0x1p-30f;
    return (sr_noise_sample){dx * x + dy * y + dz * z, dx, dy, dz};
}

/* Fades from a to b as `place` crosses the cell along one axis, with two continuous derivatives. */
SR_INLINE sr_noise_sample sr_noise_fade(sr_noise_sample a, sr_noise_sample b, float place, int axis)
{
    const float share = place * place * place * (10 + place * (6 * place - 15));
    const float hump = place * (1 - place), change = 30 * hump * hump * (b.value - a.value);
    const float dx = sr_lerp(a.dx, b.dx, share), dy = sr_lerp(a.dy, b.dy, share), dz = sr_lerp(a.dz, b.dz, share);
    return (sr_noise_sample){sr_lerp(a.value, b.value, share), axis == 0 ? dx + change : dx,
                             axis == 1 ? dy + change : dy, axis == 2 ? dz + change : dz};
}

#define SR_NOISE_STEP_X 0x9e3779b1U
#define SR_NOISE_STEP_Y 0x85ebca77U
#define SR_NOISE_STEP_Z 0xc2b2ae3dU

SR_INLINE sr_noise_sample sr_noise_edge(uint32_t point, float x, float y, float z)
{
    return sr_noise_fade(sr_noise_corner(point, x, y, z), sr_noise_corner(point + SR_NOISE_STEP_X, x - 1, y, z), x, 0);
}

SR_INLINE sr_noise_sample sr_noise_face(uint32_t point, float x, float y, float z)
{
    return sr_noise_fade(sr_noise_edge(point, x, y, z), sr_noise_edge(point + SR_NOISE_STEP_Y, x, y - 1, z), y, 1);
}

/* Noise within -1..1 and its gradient. Features are about a unit wide; the value is 0 at whole coordinates. */
SR_INLINE sr_noise_sample sr_noise_slope(float x, float y, float z, uint32_t seed)
{
    const float cell_x = sr_floor(x), cell_y = sr_floor(y), cell_z = sr_floor(z);
    const uint32_t point = sr_mix(seed) + (uint32_t)sr_to_int(cell_x) * SR_NOISE_STEP_X +
                           (uint32_t)sr_to_int(cell_y) * SR_NOISE_STEP_Y +
                           (uint32_t)sr_to_int(cell_z) * SR_NOISE_STEP_Z;
    x -= cell_x;
    y -= cell_y;
    z -= cell_z;
    const sr_noise_sample raw =
        sr_noise_fade(sr_noise_face(point, x, y, z), sr_noise_face(point + SR_NOISE_STEP_Z, x, y, z - 1), z, 2);
    /* Rare peaks reach 3. Scaling for them would leave the rest faint, and clipping them would crease it. */
    const float squash = 1 / sqrtf(1 + raw.value * raw.value), steepness = squash * squash * squash;
    return (sr_noise_sample){raw.value * squash, raw.dx * steepness, raw.dy * steepness, raw.dz * steepness};
}

/* With no period, the time as it is. */
SR_INLINE float sr_wrap_time(float t, float period)
{
    return period > 0 ? sr_clamp(t - period * sr_floor(t / period), 0, period) : t;
}

/* Noise repeats if it fades from its value at t to its value a period earlier. This is the weight of the one that has
 * `share` of the mix, when the two lie sqrt(gap_squared) features apart. The less alike they are the more they cancel,
 * so the weights rise to keep its strength. */
SR_INLINE float sr_crossfade_weight(float share, float gap_squared)
{
    const float weight = sr_smoothstep(share), likeness = sr_exp(-6 * sr_max(gap_squared, 0));
    return weight / sqrtf(1 - 2 * weight * (1 - weight) * (1 - likeness));
}

/* Once this is inlined, the unused gradient costs nothing. */
SR_INLINE float sr_noise(float x, float y, float z, uint32_t seed)
{
    return sr_noise_slope(x, y, z, seed).value;
}
