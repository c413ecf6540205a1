/* Reads a field through a quadratic B-spline. That has no corners, so shading that is far from linear shows no cells.
 */
#pragma once

#include "base/lattice.h"
#include "base/vector.h"

enum { SR_QUADRATIC_POINTS = 32 };

/* As sr_lattice_points are. */
typedef struct {
    _Alignas(64) int index[SR_QUADRATIC_POINTS];
    float weights[3][3][SR_QUADRATIC_POINTS];
} sr_quadratic_points;

SR_INLINE void sr_quadratic_points_set(sr_quadratic_points *points, int i, const sr_lattice *lattice, sr_vec place)
{
    const sr_lattice_point point = sr_lattice_locate(lattice, sr_add(place, sr_vec_splat(0.5f)));
    points->index[i] = point.index;
    for (int axis = 0; axis < 3; axis++) {
        const float past = sr_component(point.past, axis), first = (1 - past) * (1 - past) / 2, last = past * past / 2;
        points->weights[axis][0][i] = first, points->weights[axis][1][i] = 1 - first - last,
        points->weights[axis][2][i] = last;
    }
}

#define SR_MIX_THREE(a, b, c, axis) \
    ((a)*points->weights[axis][0][i] + (b)*points->weights[axis][1][i] + (c)*points->weights[axis][2][i])
#define SR_MIX_SLAB(type, row) \
    SR_MIX_THREE(*(const type *)((row)-z), *(const type *)(row), *(const type *)((row) + z), 2)
#define SR_MIX_ROWS(type, row) \
    SR_MIX_THREE(SR_MIX_SLAB(type, (row)-y), SR_MIX_SLAB(type, row), SR_MIX_SLAB(type, (row) + y), 1)

SR_INLINE sr_float4 sr_triquadratic4(const sr_float4 *field, const sr_lattice *lattice,
                                     const sr_quadratic_points *points, int i)
{
    const sr_float4 *cells = field + points->index[i];
    const ptrdiff_t y = lattice->step[1], z = lattice->step[2];
    const sr_float8 pair = SR_MIX_ROWS(sr_float8, cells - 1);
    return SR_MIX_THREE(SR_FIRST_OF(pair), SR_SECOND_OF(pair), SR_MIX_ROWS(sr_float4, cells + 1), 0);
}
