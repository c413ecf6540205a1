/* Maths that gives the same bits on every CPU and compiler, and vectorises: only + - * /, sqrtf and
 * selections. libm's functions promise neither. Relative errors are a few times 1e-7. */
#pragma once

#include "base/kernel.h"

#include <math.h>
#include <stdint.h>

#define SR_PI 3.14159265358979323846f

/* -1, 0 or 1, as qsort wants. */
#define SR_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef union {
    float real;
    uint32_t bits;
} sr_float_bits;

SR_INLINE uint32_t sr_bits(float x)
{
    return (sr_float_bits){.real = x}.bits;
}

SR_INLINE float sr_from_bits(uint32_t bits)
{
    return (sr_float_bits){.bits = bits}.real;
}

/* These give `b` when `a` is NaN. */
SR_INLINE float sr_min(float a, float b)
{
    return a < b ? a : b;
}

SR_INLINE float sr_max(float a, float b)
{
    return a > b ? a : b;
}

/* NaN becomes `low`. */
SR_INLINE float sr_clamp(float x, float low, float high)
{
    return sr_min(sr_max(x, low), high);
}

SR_INLINE int sr_min_int(int a, int b)
{
    return a < b ? a : b;
}

SR_INLINE int sr_max_int(int a, int b)
{
    return a > b ? a : b;
}

/* `first` is 0 or 1. In long loops, compilers turn plain conditions into branches, and then cannot vectorise. */
SR_INLINE float sr_select(int first, float a, float b)
{
    const uint32_t mask = -(uint32_t)first;
    return sr_from_bits((sr_bits(a) & mask) | (sr_bits(b) & ~mask));
}

SR_INLINE int32_t sr_select_int(int first, int32_t a, int32_t b)
{
    return (a & -first) | (b & ~-first);
}

/* Rounds down, where C rounds toward 0. For b > 0. */
SR_INLINE int64_t sr_floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

SR_INLINE float sr_lerp(float a, float b, float share)
{
    return a + (b - a) * share;
}

/* Rises from 0 at 0 to 1 at 1, level at both ends. */
SR_INLINE float sr_smoothstep(float x)
{
    x = sr_clamp(x, 0, 1);
    return x * x * (3 - 2 * x);
}

/* Perlin's quintic, which also has no curvature at the ends. For x within 0..1. */
SR_INLINE float sr_smootherstep(float x)
{
    return x * x * x * (10 + x * (6 * x - 15));
}

/* Catmull-Rom, for the four samples around a point that lies `past` the second. */
SR_INLINE void sr_cubic_weights(float past, float weight[4])
{
    const float rest = 1 - past;
    weight[0] = -0.5f * past * rest * rest;
    weight[1] = rest * (1 + past - 1.5f * past * past);
    weight[2] = past * (1 + rest - 1.5f * rest * rest);
    weight[3] = -0.5f * past * past * rest;
}

/* Rounds through the float's own precision, which SSE2 can vectorise and floorf cannot. Halves go to even. */
SR_INLINE float sr_round(float x)
{
    const float shift = copysignf(0x1p23f, x);
    return fabsf(x) < 0x1p23f ? (x + shift) - shift : x;
}

SR_INLINE float sr_floor(float x)
{
    const float nearest = sr_round(x);
    return nearest > x ? nearest - 1 : nearest;
}

/* Truncates. A bare cast of NaN or a huge value differs between CPUs. */
SR_INLINE int32_t sr_to_int(float x)
{
    return (int32_t)sr_clamp(x, -0x1p30f, 0x1p30f);
}

/* The sine of a whole turn times `turns`; exact at the quarters. */
SR_INLINE float sr_sin_turns(float turns)
{
    const float within = turns - sr_round(turns);
    const float folded = fabsf(within) > 0.25f ? copysignf(0.5f, within) - within : within;
    const float x = folded * (2 * SR_PI), q = x * x;
    const float tail = 1.0f / 120 + q * (-1.0f / 5040 + q * (1.0f / 362880 + q * (-1.0f / 39916800)));
    const float series = x + x * q * (-1.0f / 6 + q * tail);
    return fabsf(folded) > 0.24996f ? copysignf(1, folded) : series;
}

SR_INLINE float sr_cos_turns(float turns)
{
    return sr_sin_turns(0.25f - fabsf(turns - sr_round(turns)));
}

SR_INLINE float sr_sin(float radians)
{
    return sr_sin_turns(radians * (0.5f / SR_PI));
}

SR_INLINE float sr_cos(float radians)
{
    return sr_cos_turns(radians * (0.5f / SR_PI));
}

SR_INLINE float sr_exp2(float x)
{
    const float bounded = sr_clamp(x, -126, 127);
    const float whole = (bounded + 0x1.8p23f) - 0x1.8p23f, r = (bounded - whole) * 0.69314718f;
    const float tail = 1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040)));
    const float series = 1 + r * (1 + r * (0.5f + r * (1.0f / 6 + r * tail)));
    return x < -126 ? 0 : series * sr_from_bits((uint32_t)((int32_t)whole + 127) << 23);
}

/* For x > 0. */
SR_INLINE float sr_log2(float x)
{
    const uint32_t root_half = 0x3f3504f3, offset = sr_bits(x) - root_half;
    const float mantissa = sr_from_bits((offset & 0x7fffff) + root_half);
    const float s = (mantissa - 1) / (mantissa + 1), q = s * s;
    const float series = s * (1 + q * (1.0f / 3 + q * (0.2f + q * (1.0f / 7 + q * (1.0f / 9)))));
    return (float)((int32_t)offset >> 23) + 2.88539008f * series;
}

SR_INLINE float sr_exp(float x)
{
    return sr_exp2(x * 1.44269504f);
}

/* 0 for a base of 0 or less. */
SR_INLINE float sr_pow(float base, float exponent)
{
    return base > 0 ? sr_exp2(exponent * sr_log2(base)) : 0;
}

SR_INLINE float sr_atan2(float y, float x)
{
    const float across = fabsf(x), up = fabsf(y);
    const float slope = sr_min(across, up) / sr_max(sr_max(across, up), 1e-30f);
    /* Halving the angle brings it within reach of a short series. */
    const float half = slope / (1 + sqrtf(1 + slope * slope)), q = half * half;
    const float tail = 1.0f / 9 + q * (-1.0f / 11 + q * (1.0f / 13 + q * (-1.0f / 15)));
    const float octant = 2 * half * (1 + q * (-1.0f / 3 + q * (0.2f + q * (-1.0f / 7 + q * tail))));
    const float quadrant = up > across ? SR_PI / 2 - octant : octant;
    const float angle = x < 0 ? SR_PI - quadrant : quadrant;
    return y < 0 ? -angle : angle;
}

SR_INLINE float sr_srgb_to_linear(float encoded)
{
    return encoded <= 0.04045f ? encoded * (1 / 12.92f) : sr_pow((encoded + 0.055f) * (1 / 1.055f), 2.4f);
}

SR_INLINE float sr_linear_to_srgb(float light)
{
    return light <= 0.0031308f ? light * 12.92f : 1.055f * sr_pow(light, 1 / 2.4f) - 0.055f;
}
