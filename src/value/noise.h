/* Smooth gradient noise. Gradients come straight from a hash, so a loop over it vectorises with no gathers. */
#pragma once

#include "base/hash.h"
#include "base/maths.h"

#define SR_NOISE_STEP_X 0x9e3779b1U
#define SR_NOISE_STEP_Y 0x85ebca77U
#define SR_NOISE_STEP_Z 0xc2b2ae3dU

/* The random plane through one lattice point, at an offset from that point. */
SR_INLINE float sr_noise_corner(uint32_t point, float x, float y, float z)
{
    const uint32_t hash = sr_mix(point);
    const float dx = (float)(int32_t)hash * 0x1p-30f;
    const float dy = (float)(int32_t)(hash << 10) * 0x1p-30f;
    const float dz = (float)(int32_t)(hash << 20) * 0x1p-30f;
    return dx * x + dy * y + dz * z;
}

/* From a to b as x crosses the cell. */
SR_INLINE float sr_noise_fade(float a, float b, float x)
{
    return sr_lerp(a, b, sr_smootherstep(x));
}

SR_INLINE float sr_noise_edge(uint32_t point, float x, float y, float z)
{
    return sr_noise_fade(sr_noise_corner(point, x, y, z), sr_noise_corner(point + SR_NOISE_STEP_X, x - 1, y, z), x);
}

SR_INLINE float sr_noise_face(uint32_t point, float x, float y, float z)
{
    return sr_noise_fade(sr_noise_edge(point, x, y, z), sr_noise_edge(point + SR_NOISE_STEP_Y, x, y - 1, z), y);
}

/* Within -1..1. Features are about a unit wide; the value is 0 at whole coordinates. */
SR_INLINE float sr_noise(float x, float y, float z, uint32_t seed)
{
    const float cell_x = sr_floor(x), cell_y = sr_floor(y), cell_z = sr_floor(z);
    const uint32_t point = sr_mix(seed) + (uint32_t)sr_to_int(cell_x) * SR_NOISE_STEP_X +
                           (uint32_t)sr_to_int(cell_y) * SR_NOISE_STEP_Y +
                           (uint32_t)sr_to_int(cell_z) * SR_NOISE_STEP_Z;
    x -= cell_x;
    y -= cell_y;
    z -= cell_z;
    const float raw =
        sr_noise_fade(sr_noise_face(point, x, y, z), sr_noise_face(point + SR_NOISE_STEP_Z, x, y, z - 1), z);
    /* Rare peaks reach 3. Scaling for them would leave the rest faint, and clipping them would crease it. */
    return raw * (1 / sqrtf(1 + raw * raw));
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
