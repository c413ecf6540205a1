/* A sorted cell grid: finds the points near any place. Cells are cubes as wide as the search radius, and share a table
 * of buckets whose size follows the count of points, however far apart those lie. */
#pragma once

#include "base/pool.h"
#include "base/vector.h"

/* Three cells along x are one run, and one run may be cut in two by the end of the table. */
enum { SR_CELL_GRID_RUNS = 10 };
/* The sorted positions go on for so many more, all very far away, so that a vector may overhang the last run. */
enum { SR_CELL_GRID_PADDING = 16 };

/* Start as {0}. Building it again reuses its memory. */
typedef struct {
    size_t count;
    /* By bucket, and within one in the order given. No number of threads changes that. */
    float *position[3];
    uint32_t *index;  /* of each, among those given */
    uint32_t *bucket; /* points in one bucket have the same runs */

    uint32_t *start; /* of each bucket, and then `count` */
    uint32_t mask, stride_y, stride_z;
    double per_cell;
    struct sr_cell_grid_entry *entries; /* scratch */
    size_t capacity, table_capacity;
} sr_cell_grid;

/* The sorted points [first, past). */
typedef struct {
    uint32_t first, past;
} sr_cell_grid_run;

/* `radius` is above 0. Points that are not finite do no harm. `pool` may be NULL. */
void sr_cell_grid_build(sr_cell_grid *grid, const float *const position[3], size_t count, float radius, sr_pool *pool);
void sr_cell_grid_release(sr_cell_grid *grid);

/* For any place, not only those of its points. */
uint32_t sr_cell_grid_bucket(const sr_cell_grid *grid, sr_vec point);

/* The runs of the 27 cells round a bucket, and their number; none is empty. They hold each point within the radius
 * exactly once, and others too, some from far away: the caller tests the distance. */
SR_INLINE int sr_cell_grid_runs(const sr_cell_grid *grid, uint32_t bucket, sr_cell_grid_run runs[SR_CELL_GRID_RUNS])
{
    const uint32_t *start = grid->start, mask = grid->mask;
    const uint32_t corner = bucket - 1 - grid->stride_y - grid->stride_z;
    int count = 0;
    for (uint32_t z = 0; z < 3; z++)
        for (uint32_t y = 0; y < 3; y++) {
            uint32_t first = (corner + y * grid->stride_y + z * grid->stride_z) & mask, past = first + 3;
            if (past > mask + 1) {
                runs[count] = (sr_cell_grid_run){start[first], start[mask + 1]};
                count += runs[count].first < runs[count].past;
                first = 0;
                past &= mask;
            }
            runs[count] = (sr_cell_grid_run){start[first], start[past]};
            count += runs[count].first < runs[count].past;
        }
    return count;
}
