/* 16-bit floats. */
#pragma once

#include "base/maths.h"

SR_INLINE float sr_from_half(uint16_t half)
{
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    const float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexpf((float)(fraction + 1024), exponent - 25)
                                      : ldexpf((float)fraction, -24);
    return half >> 15 ? -size : size;
}

/* The bits of the nearest finite 16-bit float, for a number that is not negative. */
SR_INLINE int32_t sr_to_half(float number)
{
    const float held = sr_min(number, 65504);
    const int32_t normal = ((int32_t)sr_bits(held) - ((127 - 15) << 23) + (1 << 12)) >> 13;
    const int32_t subnormal = (int32_t)(sr_min(held, 0x1p-14f) * 0x1p24f + 0.5f);
    return held < 0x1p-14f ? subnormal : normal;
}
