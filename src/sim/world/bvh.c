/* Builds a four-wide tree by binned surface area, and the grid of clearances. */
#include "sim/world/bvh.h"

#include <stdlib.h>
#include <string.h>

enum { BINS = 16, FEWEST_CELLS = 48, MOST_CELLS = 128, HALVING_DEPTH = SR_BVH_DEPTH - 16 };

typedef struct {
    sr_vec low, high;
} aabb;

#define NO_BOUNDS ((aabb){sr_vec_splat(INFINITY), sr_vec_splat(-INFINITY)})

typedef struct {
    aabb box;
    uint32_t triangle;
} bvh_item;

typedef struct {
    uint32_t first, count;
    aabb box;
} item_range;

typedef struct {
    bvh_item *items;
    SR_ARRAY(sr_bvh_node) nodes;
} bvh_builder;

SR_INLINE aabb joined(aabb a, aabb b)
{
    return (aabb){sr_vec_min(a.low, b.low), sr_vec_max(a.high, b.high)};
}

SR_INLINE float area(aabb box)
{
    const sr_vec size = sr_sub(box.high, box.low);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

SR_INLINE float part(sr_vec a, int axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static item_range range_of(const bvh_item *items, uint32_t first, uint32_t count)
{
    item_range result = {first, count, NO_BOUNDS};
    for (uint32_t i = first; i < first + count; i++)
        result.box = joined(result.box, items[i].box);
    return result;
}

SR_INLINE int bin_of(const bvh_item *one, int axis, float low, float per_bin)
{
    return (int)sr_clamp((part(one->box.low, axis) + part(one->box.high, axis) - low) * per_bin, 0, BINS - 1);
}

/* Reorders the items about the cheapest cut across their longest side, and counts those before it. */
static uint32_t partition_sah(bvh_item *items, uint32_t count)
{
    aabb middles = NO_BOUNDS, boxes[BINS];
    for (uint32_t i = 0; i < count; i++) {
        const sr_vec twice = sr_add(items[i].box.low, items[i].box.high);
        middles = joined(middles, (aabb){twice, twice});
    }
    const sr_vec size = sr_sub(middles.high, middles.low);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const float low = part(middles.low, axis), per_bin = BINS / sr_max(part(size, axis), 1e-30f);
    uint32_t counts[BINS] = {0}, below = 0, above = 0;
    for (int bin = 0; bin < BINS; bin++)
        boxes[bin] = NO_BOUNDS;
    for (uint32_t i = 0; i < count; i++) {
        const int bin = bin_of(&items[i], axis, low, per_bin);
        boxes[bin] = joined(boxes[bin], items[i].box);
        counts[bin]++;
    }
    float costs[BINS], least = INFINITY;
    aabb left = NO_BOUNDS, right = NO_BOUNDS;
    for (int bin = BINS - 1; bin > 0; bin--) {
        right = joined(right, boxes[bin]);
        above += counts[bin];
        costs[bin] = above ? area(right) * (float)above : INFINITY;
    }
    int best = 0;
    for (int bin = 1; bin < BINS; bin++) {
        left = joined(left, boxes[bin - 1]);
        below += counts[bin - 1];
        const float cost = below ? costs[bin] + area(left) * (float)below : INFINITY;
        best = cost < least ? bin : best;
        least = sr_min(cost, least);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (bin_of(&items[i], axis, low, per_bin) < best) {
            const bvh_item moved = items[i];
            items[i] = items[kept];
            items[kept++] = moved;
        }
    return kept ? kept : count / 2;
}

static uint32_t build(bvh_builder *job, item_range whole, int depth)
{
    item_range children[SR_BVH_WIDTH] = {whole};
    int count = 1;
    for (; count < SR_BVH_WIDTH; count++) {
        item_range *largest = children;
        for (int i = 1; i < count; i++)
            largest = children[i].count > largest->count ? &children[i] : largest;
        if (largest->count <= SR_BVH_LEAF)
            break;
        /* Plain halving bounds the depth, however lopsided the mesh. */
        const uint32_t left =
            depth < HALVING_DEPTH ? partition_sah(job->items + largest->first, largest->count) : largest->count / 2;
        children[count] = range_of(job->items, largest->first + left, largest->count - left);
        *largest = range_of(job->items, largest->first, left);
    }
    const size_t index = job->nodes.count;
    sr_bvh_node node = {0};
    SR_PUSH(job->nodes, node);
    for (int i = 0; i < SR_BVH_WIDTH; i++) {
        const aabb box = i < count ? children[i].box : NO_BOUNDS;
        for (int axis = 0; axis < 3; axis++) {
            node.bounds[0][axis][i] = part(box.low, axis);
            node.bounds[1][axis][i] = part(box.high, axis);
        }
        const bool leaf = children[i].count <= SR_BVH_LEAF;
        node.count[i] = leaf ? children[i].count : 0;
        node.child[i] = leaf ? children[i].first : build(job, children[i], depth + 1);
    }
    job->nodes.items[index] = node;
    return (uint32_t)index;
}

static aabb bounds_of(sr_triangle triangle)
{
    const sr_vec *c = triangle.corner;
    return (aabb){sr_vec_min(sr_vec_min(c[0], c[1]), c[2]), sr_vec_max(sr_vec_max(c[0], c[1]), c[2])};
}

/* Clears the cells of a box that a triangle, given in cells, may touch; a large box is halved until it misses. */
static void mark(const sr_bvh *bvh, uint8_t *grid, const sr_triangle *triangle, const int *low, const int *high)
{
    const int size[3] = {high[0] - low[0] + 1, high[1] - low[1] + 1, high[2] - low[2] + 1};
    if (size[0] * size[1] * size[2] <= 8) {
        for (int z = low[2]; z <= high[2]; z++)
            for (int y = low[1]; y <= high[1]; y++)
                memset(grid + (z * bvh->cells[1] + y) * bvh->cells[0] + low[0], 0, (size_t)size[0]);
        return;
    }
    const sr_vec *c = triangle->corner, half = {(float)size[0] / 2, (float)size[1] / 2, (float)size[2] / 2};
    const sr_vec middle = sr_add((sr_vec){(float)low[0], (float)low[1], (float)low[2]}, half);
    const sr_vec normal = sr_normalize(sr_cross(sr_sub(c[1], c[0]), sr_sub(c[2], c[0])));
    for (int k = 0; k < 4; k++) {
        const sr_vec way = k == 3 ? normal : sr_normalize(sr_cross(normal, sr_sub(c[(k + 1) % 3], c[k])));
        const float a = sr_dot(way, sr_sub(c[0], middle)), b = sr_dot(way, sr_sub(c[1], middle)),
                    d = sr_dot(way, sr_sub(c[2], middle));
        const float reach = sr_dot(half, sr_vec_max(way, sr_scale(way, -1))) + 0.01f;
        if (sr_min(sr_min(a, b), d) > reach || sr_max(sr_max(a, b), d) < -reach)
            return;
    }
    const int axis = size[0] >= size[1] && size[0] >= size[2] ? 0 : size[1] >= size[2] ? 1 : 2;
    int end[3] = {high[0], high[1], high[2]}, start[3] = {low[0], low[1], low[2]};
    start[axis] += size[axis] / 2;
    end[axis] = start[axis] - 1;
    mark(bvh, grid, triangle, low, end);
    mark(bvh, grid, triangle, start, high);
}

static void distance_transform(uint8_t *grid, int total, int stride, int count)
{
    for (uint8_t *slab = grid; slab < grid + total; slab += stride * count) {
        for (int i = stride; i < stride * count; i++)
            slab[i] = (uint8_t)sr_min_int(slab[i], slab[i - stride] + 1);
        for (int i = stride * (count - 1); i-- > 0;)
            slab[i] = (uint8_t)sr_min_int(slab[i], slab[i + stride] + 1);
    }
}

static void measure_clearance(sr_arena *arena, sr_bvh *bvh, size_t count, aabb box)
{
    const sr_vec size = sr_sub(box.high, box.low);
    const float per_cell = sr_clamp(sqrtf((float)count), FEWEST_CELLS, MOST_CELLS) / sr_max(sr_vec_extent(size), 1e-9f);
    /* A spare cell all round lets particles just outside the mesh's bounds see that they are clear. */
    bvh->origin = sr_sub(box.low, sr_vec_splat(1.25f / per_cell));
    bvh->per_cell = sr_vec_splat(per_cell);
    int total = 1;
    for (int axis = 0; axis < 3; axis++) {
        bvh->cells[axis] = (int)(part(size, axis) * per_cell) + 4;
        total *= bvh->cells[axis];
    }
    uint8_t *grid = memset(sr_arena_alloc(arena, (size_t)total, 1), UINT8_MAX, (size_t)total);
    for (size_t i = 0; i < count; i++) {
        sr_triangle triangle = bvh->triangles[i];
        for (int k = 0; k < 3; k++)
            triangle.corner[k] = sr_scale(sr_sub(triangle.corner[k], bvh->origin), per_cell);
        const aabb reach = bounds_of(triangle);
        int low[3], high[3];
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = (int)sr_clamp(part(reach.low, axis), 0, (float)bvh->cells[axis] - 1);
            high[axis] = (int)sr_clamp(part(reach.high, axis), 0, (float)bvh->cells[axis] - 1);
        }
        mark(bvh, grid, &triangle, low, high);
    }
    for (int axis = 0, stride = 1; axis < 3; stride *= bvh->cells[axis++])
        distance_transform(grid, total, stride, bvh->cells[axis]);
    bvh->clearance = grid;
}

static sr_triangle triangle_of(const sr_mesh *mesh, uint32_t index)
{
    sr_triangle triangle;
    for (int k = 0; k < 3; k++)
        triangle.corner[k] = sr_vec_of(mesh->vertices[mesh->triangles[index][k]].position);
    return triangle;
}

const sr_bvh *sr_bvh_build(sr_arena *arena, const sr_mesh *mesh)
{
    const uint32_t count = (uint32_t)mesh->triangle_count;
    bvh_builder job = {sr_alloc(count, sizeof(bvh_item))};
    for (uint32_t i = 0; i < count; i++)
        job.items[i] = (bvh_item){bounds_of(triangle_of(mesh, i)), i};
    const item_range whole = range_of(job.items, 0, count);
    build(&job, whole, 0);
    sr_arena_adopt(arena, job.nodes.items, free);
    sr_triangle *triangles = sr_arena_alloc(arena, count, sizeof *triangles);
    for (uint32_t i = 0; i < count; i++)
        triangles[i] = triangle_of(mesh, job.items[i].triangle);
    free(job.items);
    sr_bvh *bvh = sr_arena_alloc(arena, 1, sizeof *bvh);
    *bvh = (sr_bvh){job.nodes.items, triangles};
    measure_clearance(arena, bvh, count, whole.box);
    return bvh;
}
