/* Vectors on the screen. */
#pragma once

#include "base/maths.h"

typedef struct {
    float x, y;
} sr_vec2;

SR_INLINE sr_vec2 sr_vec2_scale(sr_vec2 a, float factor)
{
    return (sr_vec2){a.x * factor, a.y * factor};
}

/* a + b * factor */
SR_INLINE sr_vec2 sr_vec2_along(sr_vec2 a, sr_vec2 b, float factor)
{
    return (sr_vec2){a.x + b.x * factor, a.y + b.y * factor};
}

SR_INLINE float sr_vec2_dot(sr_vec2 a, sr_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

SR_INLINE float sr_vec2_cross(sr_vec2 a, sr_vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

SR_INLINE float sr_vec2_length(sr_vec2 a)
{
    return sqrtf(sr_vec2_dot(a, a));
}

/* A quarter turn clockwise, as from right to down. */
SR_INLINE sr_vec2 sr_vec2_beside(sr_vec2 a)
{
    return (sr_vec2){-a.y, a.x};
}
