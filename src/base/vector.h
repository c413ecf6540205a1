/* Three-component vectors by value. Inlined, they vanish into the vectorised loops that use them. */
#pragma once

#include "base/maths.h"

typedef struct {
    float x, y, z;
} sr_vec;

/* A rotation, as where it takes each axis. */
typedef struct {
    sr_vec x, y, z;
} sr_basis;

#define SR_NO_ROTATION ((sr_basis){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

/* Lane i of three columns. */
#define SR_LANE(columns, i) ((sr_vec){(columns)[0][i], (columns)[1][i], (columns)[2][i]})
#define SR_SET_LANE(columns, i, ...)           \
    do {                                       \
        const sr_vec lane_value = __VA_ARGS__; \
        (columns)[0][i] = lane_value.x;        \
        (columns)[1][i] = lane_value.y;        \
        (columns)[2][i] = lane_value.z;        \
    } while (0)

SR_INLINE sr_vec sr_vec_of(const float *xyz)
{
    return (sr_vec){xyz[0], xyz[1], xyz[2]};
}

SR_INLINE sr_vec sr_add(sr_vec a, sr_vec b)
{
    return (sr_vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

SR_INLINE sr_vec sr_sub(sr_vec a, sr_vec b)
{
    return (sr_vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

SR_INLINE sr_vec sr_mul(sr_vec a, sr_vec b)
{
    return (sr_vec){a.x * b.x, a.y * b.y, a.z * b.z};
}

SR_INLINE sr_vec sr_scale(sr_vec a, float factor)
{
    return (sr_vec){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b * factor */
SR_INLINE sr_vec sr_madd(sr_vec a, sr_vec b, float factor)
{
    return sr_add(a, sr_scale(b, factor));
}

/* `first` is 0 or 1. */
SR_INLINE sr_vec sr_select_vec(int first, sr_vec a, sr_vec b)
{
    return (sr_vec){sr_select(first, a.x, b.x), sr_select(first, a.y, b.y), sr_select(first, a.z, b.z)};
}

SR_INLINE sr_vec sr_vec_splat(float value)
{
    return (sr_vec){value, value, value};
}

SR_INLINE sr_vec sr_vec_div(sr_vec a, sr_vec b)
{
    return (sr_vec){a.x / b.x, a.y / b.y, a.z / b.z};
}

SR_INLINE sr_vec sr_vec_min(sr_vec a, sr_vec b)
{
    return (sr_vec){sr_min(a.x, b.x), sr_min(a.y, b.y), sr_min(a.z, b.z)};
}

SR_INLINE sr_vec sr_vec_max(sr_vec a, sr_vec b)
{
    return (sr_vec){sr_max(a.x, b.x), sr_max(a.y, b.y), sr_max(a.z, b.z)};
}

/* The largest magnitude among its components. */
SR_INLINE float sr_vec_extent(sr_vec a)
{
    return sr_max(sr_max(fabsf(a.x), fabsf(a.y)), fabsf(a.z));
}

SR_INLINE float sr_dot(sr_vec a, sr_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

SR_INLINE sr_vec sr_cross(sr_vec a, sr_vec b)
{
    return (sr_vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

SR_INLINE float sr_length(sr_vec a)
{
    return sqrtf(sr_dot(a, a));
}

/* The zero vector stays zero. */
SR_INLINE sr_vec sr_normalize(sr_vec a)
{
    return sr_scale(a, 1 / sr_max(sr_length(a), 1e-18f));
}

SR_INLINE sr_vec sr_rotate(sr_basis basis, sr_vec a)
{
    return sr_madd(sr_madd(sr_scale(basis.x, a.x), basis.y, a.y), basis.z, a.z);
}

SR_INLINE sr_vec sr_unrotate(sr_basis basis, sr_vec a)
{
    return (sr_vec){sr_dot(basis.x, a), sr_dot(basis.y, a), sr_dot(basis.z, a)};
}

SR_INLINE sr_basis sr_basis_mul(sr_basis outer, sr_basis inner)
{
    return (sr_basis){sr_rotate(outer, inner.x), sr_rotate(outer, inner.y), sr_rotate(outer, inner.z)};
}

/* Turns about x, then y, then z; anticlockwise when the axis points at the viewer. */
SR_INLINE sr_basis sr_basis_from_degrees(sr_vec degrees)
{
    const float sx = sr_sin_turns(degrees.x / 360), cx = sr_cos_turns(degrees.x / 360);
    const float sy = sr_sin_turns(degrees.y / 360), cy = sr_cos_turns(degrees.y / 360);
    const float sz = sr_sin_turns(degrees.z / 360), cz = sr_cos_turns(degrees.z / 360);
    return (sr_basis){{cy * cz, cy * sz, -sy},
                      {sx * sy * cz - cx * sz, sx * sy * sz + cx * cz, sx * cy},
                      {cx * sy * cz + sx * sz, cx * sy * sz - sx * cz, cx * cy}};
}

/* The shortest rotation that takes +z to a unit vector; from the far side, that of its mirror image. */
SR_INLINE sr_basis sr_basis_around(sr_vec axis)
{
    const float side = axis.z < 0 ? -1.0f : 1.0f, k = 1 / (1 + fabsf(axis.z));
    return (sr_basis){{1 - axis.x * axis.x * k, -axis.x * axis.y * k, -side * axis.x},
                      {-axis.x * axis.y * k, 1 - axis.y * axis.y * k, -side * axis.y},
                      axis};
}

/* A point on the unit sphere, at `height` along z. */
SR_INLINE sr_vec sr_on_sphere(float height, float turns)
{
    const float radius = sqrtf(sr_max(1 - height * height, 0));
    return (sr_vec){radius * sr_cos_turns(turns), radius * sr_sin_turns(turns), height};
}
