/* A sliced Wasserstein flow, fitted to a sample, carries the first set smoothly into the shape of the second. Median
 * splits of both sets together then match them one to one. Alone, those would tear the set along every split. */
#include "sim/target/transport.h"

#include "base/hash.h"
#include "base/memory.h"

#include <float.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK = 1024, SAMPLE_CHUNKS = 16, SLICES = 256, BINS = 256, SHARED_LEVELS = 6 };

typedef struct {
    float axis[3][CHUNK];
} chunk;

typedef struct {
    float at[3];
    uint32_t index;
} point;

/* ---- Frames ---- */

/* Neither a shift nor a uniform scale changes the optimal pairing, so both sets are brought to one place and size. */
typedef struct {
    sr_vec mean, variance;
} frame;

static frame measure(const sr_vec *points, size_t count)
{
    double sum[3] = {0}, squares[3] = {0};
    for (size_t i = 0; i < count; i++) {
        const double part[] = {(double)points[i].x - points[0].x, (double)points[i].y - points[0].y,
                               (double)points[i].z - points[0].z};
        for (int axis = 0; axis < 3; axis++) {
            sum[axis] += part[axis];
            squares[axis] += part[axis] * part[axis];
        }
    }
    float mean[3], variance[3];
    for (int axis = 0; axis < 3; axis++) {
        const double middle = sum[axis] / (double)count;
        mean[axis] = (float)middle;
        variance[axis] = (float)fmin(fmax(squares[axis] / (double)count - middle * middle, 0), 1e37);
    }
    return (frame){sr_add(points[0], sr_vec_of(mean)), sr_vec_of(variance)};
}

/* 1 for each axis along which the set is not flat. */
static sr_vec extended_axes(const frame *set)
{
    const float least = 1e-8f * (set->variance.x + set->variance.y + set->variance.z);
    return (sr_vec){set->variance.x > least ? 1 : 0, set->variance.y > least ? 1 : 0, set->variance.z > least ? 1 : 0};
}

static point *normalised(const sr_vec *points, size_t count, const frame *set, sr_vec axes)
{
    const sr_vec scale = sr_scale(axes, 1 / sqrtf(sr_max(sr_dot(set->variance, axes), 1e-30f)));
    point *result = sr_alloc(count, sizeof(point));
    for (size_t i = 0; i < count; i++) {
        const sr_vec at = sr_mul(sr_sub(points[i], set->mean), scale);
        result[i] = (point){{sr_clamp(at.x, -1e6f, 1e6f), sr_clamp(at.y, -1e6f, 1e6f), sr_clamp(at.z, -1e6f, 1e6f)},
                            (uint32_t)i};
    }
    return result;
}

/* ---- The flow ---- */

/* Moves points along a direction, part of the way to where the second set has the same quantile. */
typedef struct {
    sr_vec direction;
    float low, bins_a_unit, step;
    float goal[BINS + 2]; /* of each bin's edge */
} slice;

SR_KERNEL(project, (const chunk *points, sr_vec direction, float *restrict along), (points, direction, along))
{
    for (int i = 0; i < CHUNK; i++)
        along[i] = sr_dot(SR_LANE(points->axis, i), direction);
}

SR_KERNEL(advect, (const slice *restrict by, chunk *restrict points), (by, points))
{
    const sr_vec direction = by->direction;
    const float low = by->low, bins_a_unit = by->bins_a_unit, step = by->step;
    float within[CHUNK], edges[CHUNK][2];
    int bin[CHUNK];
    for (int i = 0; i < CHUNK; i++) {
        const float bins = sr_clamp((sr_dot(SR_LANE(points->axis, i), direction) - low) * bins_a_unit, 0, BINS);
        bin[i] = (int)bins;
        within[i] = bins - (float)bin[i];
    }
    /* The look-up has a loop to itself, so that the other two are vectorised. */
    for (int i = 0; i < CHUNK; i++)
        memcpy(edges[i], &by->goal[bin[i]], sizeof edges[i]);
    for (int i = 0; i < CHUNK; i++) {
        const sr_vec at = SR_LANE(points->axis, i);
        const float goal = sr_lerp(edges[i][0], edges[i][1], within[i]);
        SR_SET_LANE(points->axis, i, sr_madd(at, direction, (goal - sr_dot(at, direction)) * step));
    }
}

typedef struct {
    chunk chunks[SAMPLE_CHUNKS];
    float along[SAMPLE_CHUNKS * CHUNK];
    size_t count;
    /* The histogram of `along`. */
    float low, width;
    uint32_t bins[BINS];
} sample;

/* One from each of so many equal runs. */
static sample *take_sample(const point *points, size_t count)
{
    sample *self = sr_alloc(1, sizeof *self);
    self->count = count < SR_COUNT(self->along) ? count : SR_COUNT(self->along);
    for (size_t i = 0; i < self->count; i++) {
        const size_t first = i * count / self->count, run = (i + 1) * count / self->count - first;
        SR_SET_LANE(self->chunks[i / CHUNK].axis, i % CHUNK, sr_vec_of(points[first + sr_mix((uint32_t)i) % run].at));
    }
    return self;
}

static void count_along(sample *self, sr_vec direction)
{
    for (size_t i = 0; i < self->count; i += CHUNK)
        project(&self->chunks[i / CHUNK], direction, self->along + i);
    float low = FLT_MAX, high = -FLT_MAX;
    for (size_t i = 0; i < self->count; i++) {
        low = sr_min(low, self->along[i]);
        high = sr_max(high, self->along[i]);
    }
    self->low = low;
    self->width = sr_max(high - low, 1e-6f) / BINS;
    memset(self->bins, 0, sizeof self->bins);
    const float bins_a_unit = 1 / self->width;
    for (size_t i = 0; i < self->count; i++)
        self->bins[sr_min_int((int)((self->along[i] - low) * bins_a_unit), BINS - 1)]++;
}

static void match_quantiles(const sample *from, const sample *to, slice *result)
{
    result->low = from->low;
    result->bins_a_unit = 1 / from->width;
    uint32_t below = 0, passed = 0;
    for (int edge = 0, bin = 0; edge <= BINS; below += edge < BINS ? from->bins[edge] : 0, edge++) {
        for (; bin < BINS - 1 && passed + to->bins[bin] < below; bin++)
            passed += to->bins[bin];
        const float within = to->bins[bin] ? (float)(below - passed) / (float)to->bins[bin] : 0;
        result->goal[edge] = to->low + ((float)bin + within) * to->width;
    }
    result->goal[BINS + 1] = result->goal[BINS];
}

/* Low-discrepancy directions, so that any few in a row pull evenly. */
static sr_vec direction_of(uint32_t index, sr_vec axes)
{
    if (sr_dot(axes, axes) == 3)
        return sr_on_sphere((float)((index * 0xc13fa9a9U) >> 8) * 0x1p-24f,
                            (float)((index * 0x91e10da5U) >> 8) * 0x1p-24f);
    const sr_vec flat = sr_on_sphere(0, (float)((index * 0x9e3779b9U) >> 8) * 0x1p-25f);
    return axes.z == 0 ? flat : axes.y == 0 ? (sr_vec){flat.x, 0, flat.y} : (sr_vec){0, flat.x, flat.y};
}

typedef struct {
    slice slices[SLICES];
    point *points;
    size_t count;
} flow;

static void fit_flow(flow *self, const point *goals, sr_vec axes)
{
    sample *from = take_sample(self->points, self->count), *to = take_sample(goals, self->count);
    for (uint32_t i = 0; i < SLICES; i++) {
        slice *next = &self->slices[i];
        next->direction = direction_of(i, axes);
        /* Long steps would shear the set while it is still far from its goal. */
        next->step = sr_min(0.1f + (float)i / 64, 1);
        count_along(from, next->direction);
        count_along(to, next->direction);
        match_quantiles(from, to, next);
        for (size_t k = 0; k < from->count; k += CHUNK)
            advect(next, &from->chunks[k / CHUNK]);
    }
    free(from);
    free(to);
}

static void flow_chunk(void *context, size_t item, int worker)
{
    (void)worker;
    const flow *self = context;
    point *points = self->points + item * CHUNK;
    const size_t left = self->count - item * CHUNK, count = left < CHUNK ? left : CHUNK;
    chunk moved = {0};
    for (size_t i = 0; i < count; i++)
        SR_SET_LANE(moved.axis, i, sr_vec_of(points[i].at));
    for (int i = 0; i < SLICES; i++)
        advect(&self->slices[i], &moved);
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            points[i].at[axis] = moved.axis[axis][i];
}

/* ---- Median splits ---- */

/* In the order of the coordinate, and never the same for two points. */
static inline uint64_t rank_of(const point *self, int axis)
{
    const uint32_t bits = sr_bits(self->at[axis]);
    return (uint64_t)(bits ^ ((0U - (bits >> 31)) | 0x80000000U)) << 32 | self->index;
}

static inline void swap(point *a, point *b)
{
    const point held = *a;
    *a = *b;
    *b = held;
}

/* Quickselect, with a partition that does not branch: the `lower` least come first. */
static void select_lower(point *points, size_t count, size_t lower, int axis)
{
    while (lower > 0 && lower < count) {
        swap(&points[sr_hash((uint32_t)count, points->index) % (uint32_t)count], &points[count - 1]);
        const uint64_t pivot = rank_of(&points[count - 1], axis);
        size_t less = 0;
        for (size_t i = 0; i < count; i++) {
            const bool is_less = rank_of(&points[i], axis) < pivot;
            swap(&points[i], &points[less]);
            less += is_less;
        }
        /* The last swap has put the pivot at `less`. */
        if (lower <= less) {
            count = less;
        } else {
            points += less + 1;
            count -= less + 1;
            lower -= less + 1;
        }
    }
}

/* Cells stay compact if each is cut across its longest side. A few of its points tell which that is. */
static int longest_axis(const point *from, const point *to, size_t count)
{
    float low[3] = {FLT_MAX, FLT_MAX, FLT_MAX}, high[3] = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t i = 0, stride = count / 64 + 1; i < count; i += stride)
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = sr_min(low[axis], sr_min(from[i].at[axis], to[i].at[axis]));
            high[axis] = sr_max(high[axis], sr_max(from[i].at[axis], to[i].at[axis]));
        }
    const int wider = high[1] - low[1] > high[0] - low[0];
    return high[2] - low[2] > high[wider] - low[wider] ? 2 : wider;
}

static void split(point *from, point *to, size_t count, int levels)
{
    if (count < 2 || levels == 0)
        return;
    const size_t half = count / 2;
    const int axis = longest_axis(from, to, count);
    select_lower(from, count, half, axis);
    select_lower(to, count, half, axis);
    split(from, to, half, levels - 1);
    split(from + half, to + half, count - half, levels - 1);
}

typedef struct {
    point *from, *to;
    size_t count;
    int depth; /* of the cells that are to be split */
} tree_level;

static void split_cell(void *context, size_t cell, int worker)
{
    (void)worker;
    const tree_level *level = context;
    size_t first = 0, count = level->count;
    for (int bit = level->depth - 1; bit >= 0; bit--) {
        const bool upper = cell >> bit & 1;
        first += upper ? count / 2 : 0;
        count = upper ? count - count / 2 : count / 2;
    }
    split(level->from + first, level->to + first, count, level->depth < SHARED_LEVELS ? 1 : 32);
}

void sr_transport(const sr_vec *from, const sr_vec *to, size_t count, uint32_t *match, sr_pool *pool)
{
    if (!count)
        return;
    const frame from_frame = measure(from, count), to_frame = measure(to, count);
    /* Along an axis in which either set is flat, every pairing travels as far. */
    const sr_vec axes = sr_mul(extended_axes(&from_frame), extended_axes(&to_frame));
    tree_level level = {normalised(from, count, &from_frame, axes), normalised(to, count, &to_frame, axes), count};
    if (sr_dot(axes, axes) > 1 && count > 16) {
        flow *carrier = sr_alloc(1, sizeof *carrier);
        carrier->points = level.from;
        carrier->count = count;
        fit_flow(carrier, level.to, axes);
        sr_pool_for(pool, (count + CHUNK - 1) / CHUNK, flow_chunk, carrier);
        free(carrier);
    }
    for (; level.depth <= SHARED_LEVELS; level.depth++)
        sr_pool_for(count > CHUNK ? pool : NULL, (size_t)1 << level.depth, split_cell, &level);
    for (size_t i = 0; i < count; i++)
        match[level.from[i].index] = level.to[i].index;
    free(level.from);
    free(level.to);
}
