/* Vectors on the screen. */
#pragma once

#include "base/maths.h"

typedef struct {
    float x, y;
} sr_plane;

SR_INLINE sr_plane sr_plane_scale(sr_plane a, float factor)
{
    return (sr_plane){a.x * factor, a.y * factor};
}

/* a + b * factor */
SR_INLINE sr_plane sr_plane_along(sr_plane a, sr_plane b, float factor)
{
    return (sr_plane){a.x + b.x * factor, a.y + b.y * factor};
}

SR_INLINE float sr_plane_dot(sr_plane a, sr_plane b)
{
    return a.x * b.x + a.y * b.y;
}

SR_INLINE float sr_plane_cross(sr_plane a, sr_plane b)
{
    return a.x * b.y - a.y * b.x;
}

SR_INLINE float sr_plane_length(sr_plane a)
{
    return sqrtf(sr_plane_dot(a, a));
}

/* A quarter turn clockwise, as from right to down. */
SR_INLINE sr_plane sr_plane_beside(sr_plane a)
{
    return (sr_plane){-a.y, a.x};
}
