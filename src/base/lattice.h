/* Three-dimensional grids of cells. Their memory is dense, so that neighbours are a fixed step apart, but pages that
 * nothing writes cost nothing. */
#pragma once

#include "base/memory.h"
#include "base/vector.h"

#include <stdbool.h>

typedef float sr_float4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef float sr_float8 __attribute__((vector_size(32), aligned(4), may_alias));

/* Cells from `low` up to but not including `high`. */
typedef struct {
    int low[3], high[3];
} sr_box;

#define SR_EACH_ROW(box, y, z)                              \
    for (int(y) = (box).low[1]; (y) < (box).high[1]; (y)++) \
        for (int(z) = (box).low[2]; (z) < (box).high[2]; (z)++)

static inline int sr_box_width(sr_box box)
{
    return box.high[0] - box.low[0];
}

static inline bool sr_box_empty(sr_box box)
{
    return box.low[0] >= box.high[0] || box.low[1] >= box.high[1] || box.low[2] >= box.high[2];
}

sr_box sr_box_join(sr_box a, sr_box b);
sr_box sr_box_meet(sr_box a, sr_box b);
sr_box sr_box_grown(sr_box box, int cells);

/* The same space in cells that are `times` / `over` as many, rounded outward. */
static inline sr_box sr_box_scaled(sr_box box, int times, int over)
{
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = (int)sr_floor_divide((int64_t)box.low[axis] * times, over);
        box.high[axis] = (int)-sr_floor_divide((int64_t)-box.high[axis] * times, over);
    }
    return box;
}

SR_INLINE float sr_component(sr_vec a, int axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

/* The cells that hold any of the space between two points, where cell i reaches from i to i + 1. */
static inline sr_box sr_box_between(sr_vec low, sr_vec high)
{
    sr_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = (int)sr_floor(sr_clamp(sr_component(low, axis), -1e6f, 1e6f));
        box.high[axis] = (int)sr_floor(sr_clamp(sr_component(high, axis), -1e6f, 1e6f)) + 1;
    }
    return box;
}

/* Every field has this many cells of zeros all round. */
enum { SR_LATTICE_RIM = 4 };

/* Rows run along x, and y is the slowest, since smoke mostly fills its box from the bottom up. */
typedef struct {
    sr_box all;
    int step[3];
} sr_lattice;

sr_lattice sr_lattice_of(int x, int y, int z);

SR_INLINE int sr_lattice_index(const sr_lattice *lattice, int x, int y, int z)
{
    return x + y * lattice->step[1] + z * lattice->step[2];
}

/* Zeros, which the arena owns. The result points at cell (0, 0, 0). */
void *sr_field_new(sr_arena *arena, const sr_lattice *lattice, size_t cell_bytes) __attribute__((returns_nonnull));
/* These two do nothing if a field is NULL. */
void sr_field_clear(void *field, const sr_lattice *lattice, size_t cell_bytes, sr_box box);
void sr_field_copy(void *field, const void *from, const sr_lattice *lattice, size_t cell_bytes, sr_box box);

/* ---- Reading between cells. Here the middle of cell i is at i. ---- */

SR_INLINE sr_float4 sr_float4_max(sr_float4 a, sr_float4 b)
{
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return (sr_float4){sr_max(a[0], b[0]), sr_max(a[1], b[1]), sr_max(a[2], b[2]), sr_max(a[3], b[3])};
#endif
}

SR_INLINE bool sr_float4_is_zero(sr_float4 a)
{
    typedef uint64_t halves __attribute__((vector_size(16)));
    return !(((halves)a)[0] | ((halves)a)[1]);
}

/* Of a cell whose last number is 0. A loop that left that unread would do its last vector's worth one by one. */
SR_INLINE sr_vec sr_padded_vec(const float *cell)
{
    return (sr_vec){cell[0], cell[1], cell[2] + cell[3]};
}

/* The cell at or before a place, and how far past it the place is. */
typedef struct {
    int index;
    sr_vec past;
} sr_lattice_point;

/* A place outside the lattice is taken to its rim. */
SR_INLINE sr_lattice_point sr_lattice_locate(const sr_lattice *lattice, sr_vec place)
{
    const sr_vec held = {sr_clamp(place.x + 1, 0, (float)lattice->all.high[0] + 1),
                         sr_clamp(place.y + 1, 0, (float)lattice->all.high[1] + 1),
                         sr_clamp(place.z + 1, 0, (float)lattice->all.high[2] + 1)};
    const int x = (int)held.x, y = (int)held.y, z = (int)held.z;
    return (sr_lattice_point){sr_lattice_index(lattice, x - 1, y - 1, z - 1),
                              sr_sub(held, (sr_vec){(float)x, (float)y, (float)z})};
}

/* Many such points. They are found in a loop that vectorises, and read in another, which beats gathering. */
enum { SR_LATTICE_POINTS = 256 };
typedef struct {
    _Alignas(64) int index[SR_LATTICE_POINTS];
    float past[3][SR_LATTICE_POINTS];
} sr_lattice_points;

SR_INLINE void sr_lattice_points_set(sr_lattice_points *points, int i, const sr_lattice *lattice, sr_vec place)
{
    const sr_lattice_point point = sr_lattice_locate(lattice, place);
    points->index[i] = point.index;
    SR_SET_LANE(points->past, i, point.past);
}

SR_INLINE sr_lattice_point sr_lattice_points_get(const sr_lattice_points *points, int i)
{
    return (sr_lattice_point){points->index[i], SR_LANE(points->past, i)};
}

#define SR_PAIR_AT(cells, index) (*(const sr_float8 *)((cells) + (index)))
#define SR_FIRST_OF(pair) __builtin_shufflevector(pair, pair, 0, 1, 2, 3)
#define SR_SECOND_OF(pair) __builtin_shufflevector(pair, pair, 4, 5, 6, 7)

SR_INLINE sr_float4 sr_trilinear4(const sr_float4 *field, const sr_lattice *lattice, sr_lattice_point at)
{
    const sr_float4 *cells = field + at.index;
    const int y = lattice->step[1], z = lattice->step[2];
    const sr_float8 low = SR_PAIR_AT(cells, 0) + (SR_PAIR_AT(cells, z) - SR_PAIR_AT(cells, 0)) * at.past.z,
                    high = SR_PAIR_AT(cells, y) + (SR_PAIR_AT(cells, y + z) - SR_PAIR_AT(cells, y)) * at.past.z,
                    pair = low + (high - low) * at.past.y;
    return SR_FIRST_OF(pair) + (SR_SECOND_OF(pair) - SR_FIRST_OF(pair)) * at.past.x;
}

SR_INLINE float sr_trilinear(const float *field, const sr_lattice *lattice, sr_lattice_point at)
{
    const float *low = field + at.index, *high = low + lattice->step[1];
    const int z = lattice->step[2];
    const sr_float4 near = {low[0], low[1], high[0], high[1]}, far = {low[z], low[z + 1], high[z], high[z + 1]},
                    mixed = near + (far - near) * at.past.z;
    return sr_lerp(sr_lerp(mixed[0], mixed[2], at.past.y), sr_lerp(mixed[1], mixed[3], at.past.y), at.past.x);
}

/* Of the four cells around each point, along each axis. */
typedef struct {
    _Alignas(64) float along[3][4][SR_LATTICE_POINTS];
} sr_cubic_weights3;

/* Sums 4 by 4 rows of `type`, which start at `first`, by the weights along y and z of point i. */
#define SR_BLEND_FOUR(a, b, c, d, weights, axis, i)                              \
    (((a) * (weights)->along[axis][0][i] + (b) * (weights)->along[axis][1][i]) + \
     ((c) * (weights)->along[axis][2][i] + (d) * (weights)->along[axis][3][i]))
#define SR_BLEND_SLAB(type, row, z, weights, i)                                                     \
    SR_BLEND_FOUR(*(const type *)((row) - (z)), *(const type *)(row), *(const type *)((row) + (z)), \
                  *(const type *)((row) + 2 * (z)), weights, 2, i)
#define SR_BLEND_ROWS(type, first, y, z, weights, i)                                                            \
    SR_BLEND_FOUR(SR_BLEND_SLAB(type, (first) - (y), z, weights, i), SR_BLEND_SLAB(type, first, z, weights, i), \
                  SR_BLEND_SLAB(type, (first) + (y), z, weights, i),                                            \
                  SR_BLEND_SLAB(type, (first) + 2 * (y), z, weights, i), weights, 1, i)

/* For a field that is never negative. The result is held between 0 and the greatest of the eight nearest cells. */
SR_INLINE sr_float4 sr_tricubic4(const sr_float4 *field, const sr_lattice *lattice, int index,
                                 const sr_cubic_weights3 *weights, int i)
{
    const sr_float4 *cells = field + index;
    const ptrdiff_t y = lattice->step[1], z = lattice->step[2];
    const sr_float4 most = sr_float4_max(
        sr_float4_max(sr_float4_max(cells[0], cells[1]), sr_float4_max(cells[z], cells[z + 1])),
        sr_float4_max(sr_float4_max(cells[y], cells[y + 1]), sr_float4_max(cells[y + z], cells[y + z + 1])));
    if (sr_float4_is_zero(most))
        return most;
    const sr_float8 left = SR_BLEND_ROWS(sr_float8, cells - 1, y, z, weights, i),
                    right = SR_BLEND_ROWS(sr_float8, cells + 1, y, z, weights, i);
    const sr_float4 sum =
        SR_BLEND_FOUR(SR_FIRST_OF(left), SR_SECOND_OF(left), SR_FIRST_OF(right), SR_SECOND_OF(right), weights, 0, i);
    return sr_float4_max(-sr_float4_max(-sum, -most), (sr_float4){0});
}

SR_INLINE void sr_weigh_cubic(sr_cubic_weights3 *restrict weights, const sr_lattice_points *restrict points, int count)
{
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < count; i++) {
            float four[4];
            sr_cubic_weights(points->past[axis][i], four);
            for (int k = 0; k < 4; k++)
                weights->along[axis][k][i] = four[k];
        }
}
