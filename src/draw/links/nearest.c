/* A point whose cells hold too many others is tried on a grid half as wide, and comes back only if it finds too few
 * there. Those that come back lie far apart, so few of them read any one crowd. */
#include "draw/links/nearest.h"

#include "base/memory.h"
#include "sim/neighbour/grid.h"
#include "value/block.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { LEVELS = 15, FOUND = 255, CHUNK = 1024, CROWD = 256 };

/* A sphere is a sixth of its 27 cells, which are an eighth of those a level up. */
enum { CANDIDATES_A_NEIGHBOUR = 56 };

typedef struct {
    const sr_scaled_points *points;
    int wanted;
    float least_scale;
    sr_neighbour *found;
    uint8_t *level; /* at which each point is to be tried next, or FOUND */
} nearest_search;

typedef struct {
    const nearest_search *all;
    int level;
    float radius;
    sr_cell_grid grid;
    float *scale, *bias; /* in the grid's order */
    bool defers;         /* crowded points, to the next level */
    atomic_bool deferred;
} search_level;

typedef struct {
    sr_cell_grid_run runs[SR_CELL_GRID_RUNS];
    int run_count;
    uint32_t candidates;
} nearby_cells;

SR_INLINE void fill(sr_neighbour *best, int wanted, float squared)
{
    for (int k = 0; k < wanted; k++)
        best[k] = (sr_neighbour){squared, SR_NO_NEIGHBOUR};
}

/* Keeps the nearest that are nearer than `bound`. Returns how many points lie within the grid's radius. */
SR_INLINE int scan(const search_level *self, const nearby_cells *cells, uint32_t own, float bound, sr_neighbour *best)
{
    const sr_cell_grid *grid = &self->grid;
    const float *const position[3] = {grid->position[0], grid->position[1], grid->position[2]};
    const float *scales = self->scale, *biases = self->bias;
    const sr_vec place = SR_LANE(position, own);
    const float scale = scales[own], bias = biases[own], radius_squared = self->radius * self->radius;
    const int last = self->all->wanted - 1;
    int within = 0;
    fill(best, last + 1, bound);
    for (const sr_cell_grid_run *run = cells->runs; run < cells->runs + cells->run_count; run++)
        for (size_t first = run->first; first < run->past; first += SR_LANE_STEP) {
            const int left = (int)(run->past - first);
            const float worst = best[last].squared;
            float squared[SR_LANE_STEP];
            unsigned nearer = 0;
            SR_ONE_STEP
            for (int i = 0; i < SR_LANE_STEP; i++) {
                static const unsigned bits[SR_LANE_STEP] = {1,   2,   4,    8,    16,   32,   64,    128,
                                                            256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
                const sr_vec gap = sr_sub(SR_LANE(position, first + i), place);
                const float plain = sr_dot(gap, gap);
                squared[i] = plain * (scale * scales[first + i]) + (bias + biases[first + i]);
                within += (plain < radius_squared) & (i < left);
                nearer |= bits[i] & -(unsigned)((squared[i] < worst) & (i < left));
            }
            for (; nearer; nearer &= nearer - 1) {
                const int i = __builtin_ctz(nearer);
                if (first + i == own || !(squared[i] < best[last].squared))
                    continue;
                int k = last;
                for (; k > 0 && best[k - 1].squared > squared[i]; k--)
                    best[k] = best[k - 1];
                best[k] = (sr_neighbour){squared[i], grid->index[first + i]};
            }
        }
    return within;
}

/* False if a nearer neighbour may lie beyond these cells. */
SR_INLINE bool find_one(const search_level *self, const nearby_cells *cells, uint32_t own)
{
    const nearest_search *all = self->all;
    sr_neighbour *best = all->found + (size_t)self->grid.index[own] * (size_t)all->wanted;
    const uint32_t *start = self->grid.start + self->grid.bucket[own];
    if (self->level == LEVELS - 1 && start[1] - start[0] > CROWD) {
        fill(best, all->wanted, 0);
        return true;
    }
    const float beyond = self->radius * self->radius * (self->scale[own] * all->least_scale) + self->bias[own];
    float bound = self->level ? sr_min(beyond, 1) : 1;
    for (;;) {
        const int within = scan(self, cells, own, bound, best);
        if (bound == 1 || best[all->wanted - 1].index != SR_NO_NEIGHBOUR)
            return true;
        if (within <= CROWD)
            return false;
        bound = 1;
    }
}

SR_KERNEL(search_chunk, (void *context, size_t chunk, int worker), (context, chunk, worker))
{
    (void)worker;
    search_level *self = context;
    const sr_cell_grid *grid = &self->grid;
    nearby_cells cells = {0};
    uint32_t bucket = UINT32_MAX;
    bool deferred = false;
    for (uint32_t own = (uint32_t)chunk * CHUNK; own < (chunk + 1) * CHUNK && own < grid->count; own++) {
        uint8_t *level = &self->all->level[grid->index[own]];
        if (*level != self->level)
            continue;
        if (grid->bucket[own] != bucket) {
            bucket = grid->bucket[own];
            cells.run_count = sr_cell_grid_runs(grid, bucket, cells.runs);
            cells.candidates = 0;
            for (int i = 0; i < cells.run_count; i++)
                cells.candidates += cells.runs[i].past - cells.runs[i].first;
        }
        if (self->defers && cells.candidates > (uint32_t)(CANDIDATES_A_NEIGHBOUR * self->all->wanted)) {
            ++*level;
            deferred = true;
        } else {
            *level = find_one(self, &cells, own) ? FOUND : (uint8_t)(self->level - 1);
        }
    }
    if (deferred)
        self->deferred = true;
}

/* Returns whether it deferred any point. The grid is built anew each time, so that only one is ever held. */
static bool search_at(search_level *self, int level, float widest, bool defers, sr_pool *pool)
{
    const sr_scaled_points *points = self->all->points;
    if (!memchr(self->all->level, level, points->count))
        return false;
    self->level = level;
    self->radius = widest / (float)(1 << level);
    self->defers = defers;
    self->deferred = false;
    sr_cell_grid_build(&self->grid, points->position, points->count, self->radius, pool);
    for (size_t i = 0; i < points->count; i++) {
        self->scale[i] = points->scale[self->grid.index[i]];
        self->bias[i] = points->bias[self->grid.index[i]];
    }
    sr_pool_for(pool, (points->count + CHUNK - 1) / CHUNK, search_chunk, self);
    return self->deferred;
}

static float diagonal_of(const sr_scaled_points *points)
{
    sr_vec low = sr_vec_splat(INFINITY), high = sr_vec_splat(-INFINITY);
    for (size_t i = 0; i < points->count; i++) {
        low = sr_vec_min(low, SR_LANE(points->position, i));
        high = sr_vec_max(high, SR_LANE(points->position, i));
    }
    return sr_length(sr_sub(high, low));
}

sr_neighbour *sr_nearest_find(const sr_scaled_points *points, int wanted, sr_pool *pool)
{
    const size_t count = points->count;
    nearest_search all = {points, wanted, INFINITY, sr_alloc(count + 1, (size_t)wanted * sizeof(sr_neighbour)),
                          sr_alloc(count + 1, 1)};
    for (size_t i = 0; i < count; i++)
        all.least_scale = sr_min(all.least_scale, points->scale[i]);
    const float widest = sr_max(sr_min(1 / all.least_scale, diagonal_of(points)), 1e-12f);
    search_level self = {&all, .scale = sr_alloc(count + SR_CELL_GRID_PADDING, sizeof(float)),
                         .bias = sr_alloc(count + SR_CELL_GRID_PADDING, sizeof(float))};
    int level = 0;
    while (search_at(&self, level, widest, level < LEVELS - 1, pool))
        level++;
    while (level-- > 0)
        search_at(&self, level, widest, false, pool);
    sr_cell_grid_release(&self.grid);
    free(self.scale);
    free(self.bias);
    free(all.level);
    return all.found;
}
