/* A cell's bucket is x + y * stride_y + z * stride_z, modulo the table. Being linear, that keeps rows together and
 * gives every cell of a bucket the same neighbours. Points are sorted by two stable counting passes: into parts of the
 * table that each fit in cache, and then within each part. */
#include "sim/neighbour/grid.h"

#include "base/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_BUCKETS = 256, CHUNK = 1 << 13, LEAST_PART_BITS = 14, MOST_PARTS = 256 };

typedef struct sr_cell_grid_entry {
    float position[3];
    uint32_t index, bucket;
} sr_cell_grid_entry;

typedef struct {
    int32_t low[3], high[3];
    uint32_t next[MOST_PARTS]; /* first its count in each part, then where its next entry there goes */
} grid_chunk;

typedef struct {
    sr_cell_grid *grid;
    const float *const *position;
    grid_chunk *chunks;
    int part_bits;
    uint32_t part_start[MOST_PARTS + 1];
} grid_sort;

/* In doubles, or rounding would part near points that lie far from the origin. NaN goes to cell 0. */
SR_INLINE int32_t cell_of(float coordinate, double per_cell)
{
    const double cell = (double)coordinate * per_cell + 0x1p30, above = cell > 0 ? cell : 0;
    return (int32_t)(above < INT32_MAX ? above : INT32_MAX);
}

SR_INLINE uint32_t bucket_of(const sr_cell_grid *grid, sr_vec point)
{
    return ((uint32_t)cell_of(point.x, grid->per_cell) + (uint32_t)cell_of(point.y, grid->per_cell) * grid->stride_y +
            (uint32_t)cell_of(point.z, grid->per_cell) * grid->stride_z) &
           grid->mask;
}

uint32_t sr_cell_grid_bucket(const sr_cell_grid *grid, sr_vec point)
{
    return bucket_of(grid, point);
}

static size_t chunk_end(const grid_sort *sort, size_t chunk)
{
    return (chunk + 1) * CHUNK < sort->grid->count ? (chunk + 1) * CHUNK : sort->grid->count;
}

SR_KERNEL(bound_chunk, (void *context, size_t chunk, int worker), (context, chunk, worker))
{
    (void)worker;
    const grid_sort *sort = context;
    const double per_cell = sort->grid->per_cell;
    for (int axis = 0; axis < 3; axis++) {
        const float *along = sort->position[axis];
        int32_t low = INT32_MAX, high = 0;
        for (size_t i = chunk * CHUNK, past = chunk_end(sort, chunk); i < past; i++) {
            const int32_t cell = cell_of(along[i], per_cell);
            low = sr_min_int(low, cell);
            high = sr_max_int(high, cell);
        }
        sort->chunks[chunk].low[axis] = low;
        sort->chunks[chunk].high[axis] = high;
    }
}

/* If the points' box fits in the table, no two cells share a bucket. Otherwise rows are spread over it by Roberts's R2
 * sequence, under which the nine rows round a cell start at least 6% of the table apart. */
static void choose_strides(const grid_sort *sort, size_t chunks)
{
    sr_cell_grid *grid = sort->grid;
    double cells[3];
    for (int axis = 0; axis < 3; axis++) {
        int32_t low = INT32_MAX, high = 0;
        for (size_t chunk = 0; chunk < chunks; chunk++) {
            low = sr_min_int(low, sort->chunks[chunk].low[axis]);
            high = sr_max_int(high, sort->chunks[chunk].high[axis]);
        }
        cells[axis] = fmax((double)high - low + 2, 3);
    }
    const double buckets = (double)grid->mask + 1;
    const bool fits = cells[0] * cells[1] * cells[2] <= buckets;
    grid->stride_y = (uint32_t)(fits ? cells[0] : buckets * 0.7548776662);
    grid->stride_z = (uint32_t)(fits ? cells[0] * cells[1] : buckets * 0.5698402910);
}

/* Until the last pass, grid->bucket is in the order given. */
SR_KERNEL(count_chunk, (void *context, size_t chunk, int worker), (context, chunk, worker))
{
    (void)worker;
    const grid_sort *sort = context;
    const sr_cell_grid grid = *sort->grid;
    const float *const position[3] = {sort->position[0], sort->position[1], sort->position[2]};
    const size_t past = chunk_end(sort, chunk);
    SR_INDEPENDENT
    for (size_t i = chunk * CHUNK; i < past; i++)
        grid.bucket[i] = bucket_of(&grid, SR_LANE(position, i));
    uint32_t *counts = sort->chunks[chunk].next;
    const int part_bits = sort->part_bits;
    for (size_t i = chunk * CHUNK; i < past; i++)
        counts[grid.bucket[i] >> part_bits]++;
}

static void scatter_chunk(void *context, size_t chunk, int worker)
{
    (void)worker;
    const grid_sort *sort = context;
    const float *x = sort->position[0], *y = sort->position[1], *z = sort->position[2];
    const uint32_t *bucket = sort->grid->bucket;
    sr_cell_grid_entry *entries = sort->grid->entries;
    uint32_t *next = sort->chunks[chunk].next;
    const int part_bits = sort->part_bits;
    for (size_t i = chunk * CHUNK, past = chunk_end(sort, chunk); i < past; i++)
        entries[next[bucket[i] >> part_bits]++] = (sr_cell_grid_entry){{x[i], y[i], z[i]}, (uint32_t)i, bucket[i]};
}

static void sort_part(void *context, size_t part, int worker)
{
    (void)worker;
    const grid_sort *sort = context;
    const sr_cell_grid grid = *sort->grid;
    const size_t lowest = part << sort->part_bits, buckets = (size_t)1 << sort->part_bits;
    const uint32_t first = sort->part_start[part], past = sort->part_start[part + 1];
    memset(grid.start + lowest, 0, buckets * sizeof *grid.start);
    for (uint32_t i = first; i < past; i++)
        grid.start[grid.entries[i].bucket]++;
    uint32_t end = first;
    for (size_t bucket = lowest; bucket < lowest + buckets; bucket++)
        grid.start[bucket] = end += grid.start[bucket];
    /* Filling each bucket from its end leaves the table at their starts. */
    for (uint32_t i = past; i-- > first;) {
        const sr_cell_grid_entry entry = grid.entries[i];
        const uint32_t place = --grid.start[entry.bucket];
        SR_SET_LANE(grid.position, place, sr_vec_of(entry.position));
        grid.index[place] = entry.index;
        grid.bucket[place] = entry.bucket;
    }
}

static void reserve(sr_cell_grid *grid, size_t count, size_t buckets)
{
    if (!grid->start || count > grid->capacity || buckets > grid->table_capacity) {
        sr_cell_grid_release(grid);
        const size_t capacity = count + count / 8 + SR_CELL_GRID_PADDING;
        for (int axis = 0; axis < 3; axis++)
            grid->position[axis] = sr_alloc_aligned(capacity * sizeof(float));
        grid->index = sr_alloc_aligned(capacity * sizeof *grid->index);
        grid->bucket = sr_alloc_aligned(capacity * sizeof *grid->bucket);
        grid->entries = sr_alloc_aligned(capacity * sizeof *grid->entries);
        grid->start = sr_alloc_aligned((buckets + 1) * sizeof *grid->start);
        grid->capacity = capacity - SR_CELL_GRID_PADDING;
        grid->table_capacity = buckets;
    }
    for (size_t i = count; i < count + SR_CELL_GRID_PADDING; i++)
        SR_SET_LANE(grid->position, i, (sr_vec){1e18f, 1e18f, 1e18f});
}

void sr_cell_grid_build(sr_cell_grid *grid, const float *const position[3], size_t count, float radius, sr_pool *pool)
{
    int bits = 0;
    while ((size_t)1 << bits < LEAST_BUCKETS || (size_t)1 << bits < 2 * count)
        bits++;
    const size_t buckets = (size_t)1 << bits, chunks = (count + CHUNK - 1) / CHUNK;
    reserve(grid, count, buckets);
    grid->count = count;
    grid->mask = (uint32_t)buckets - 1;
    /* A little wide, for the rounding in a caller's test of distance. */
    grid->per_cell = 1 / ((double)radius * 1.00001);

    grid_sort sort = {grid, position, sr_alloc(chunks + 1, sizeof(grid_chunk)), sr_min_int(bits, LEAST_PART_BITS)};
    while (buckets >> sort.part_bits > MOST_PARTS)
        sort.part_bits++;
    const size_t parts = buckets >> sort.part_bits;
    sr_pool_for(pool, chunks, bound_chunk, &sort);
    choose_strides(&sort, chunks);
    sr_pool_for(pool, chunks, count_chunk, &sort);
    uint32_t placed = 0;
    for (size_t part = 0; part < parts; part++) {
        for (size_t chunk = 0; chunk < chunks; chunk++) {
            const uint32_t here = sort.chunks[chunk].next[part];
            sort.chunks[chunk].next[part] = placed;
            placed += here;
        }
        sort.part_start[part + 1] = placed;
    }
    sr_pool_for(pool, chunks, scatter_chunk, &sort);
    sr_pool_for(pool, parts, sort_part, &sort);
    grid->start[buckets] = placed;
    free(sort.chunks);
}

void sr_cell_grid_release(sr_cell_grid *grid)
{
    for (int axis = 0; axis < 3; axis++)
        free(grid->position[axis]);
    free(grid->index);
    free(grid->bucket);
    free(grid->entries);
    free(grid->start);
    *grid = (sr_cell_grid){0};
}
