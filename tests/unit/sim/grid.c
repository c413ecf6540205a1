#include "sim/neighbour/grid.h"

#include "base/hash.h"
#include "base/memory.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t count;
    sr_vec size;
    float middle;
    bool strays; /* some lie very far off, or nowhere */
} cloud;

static float *scatter(cloud shape, const float *position[3])
{
    float *all = sr_alloc(3 * shape.count + 1, sizeof(float));
    const float size[] = {shape.size.x, shape.size.y, shape.size.z}, strays[] = {1e30f, -3e9f, NAN, INFINITY, 5e4f};
    for (size_t axis = 0; axis < 3; axis++) {
        float *along = all + axis * shape.count;
        for (size_t i = 0; i < shape.count; i++)
            along[i] = shape.middle + size[axis] * (sr_random(sr_mix((uint32_t)i), sr_mix((uint32_t)axis + 1)) - 0.5f);
        for (size_t i = 0; shape.strays && i < SR_COUNT(strays); i++)
            along[7 * i + axis] = strays[i];
        position[axis] = along;
    }
    return all;
}

static bool within(sr_vec a, sr_vec b, float radius)
{
    return sr_dot(sr_sub(a, b), sr_sub(a, b)) <= radius * radius;
}

static void compare_with_brute_force(const sr_cell_grid *grid, const float *const position[3], sr_vec place,
                                     float radius)
{
    int *found = sr_alloc(grid->count + 1, sizeof(int)), wrong = 0;
    sr_cell_grid_run runs[SR_CELL_GRID_RUNS];
    for (int r = 0, count = sr_cell_grid_runs(grid, sr_cell_grid_bucket(grid, place), runs); r < count; r++)
        for (uint32_t i = runs[r].first; i < runs[r].past; i++)
            found[grid->index[i]] += within(SR_LANE(grid->position, i), place, radius);
    for (size_t i = 0; i < grid->count; i++)
        wrong += found[i] != within(SR_LANE(position, i), place, radius);
    free(found);
    cr_assert_eq(wrong, 0, "among %zu points", grid->count);
}

Test(grid, finds_what_brute_force_finds)
{
    const cloud clouds[] = {{0},
                            {1},
                            {90, {1, 1, 1}, 0, true},
                            {500, {0, 0, 0}},
                            {2000, {3, 3, 3}},
                            {2000, {3, 3, 3}, 1e5f},
                            {2000, {9, 0, 9}, -7, true},
                            {2000, {0, 0, 300}},
                            {20000, {30, 9, 4}, 0, true}};
    const float radius = 0.4f;
    sr_cell_grid grid = {0};
    for (size_t c = 0; c < SR_COUNT(clouds); c++) {
        const float *position[3];
        float *all = scatter(clouds[c], position);
        sr_cell_grid_build(&grid, position, clouds[c].count, radius, NULL);
        compare_with_brute_force(&grid, position, (sr_vec){0, 0, 0}, radius);
        for (size_t i = 0; i < clouds[c].count; i += clouds[c].count / 200 + 1) {
            compare_with_brute_force(&grid, position, SR_LANE(position, i), radius);
            compare_with_brute_force(&grid, position, sr_add(SR_LANE(position, i), (sr_vec){0.3f, -0.2f, 0.1f}),
                                     radius);
        }
        cr_assert_leq(grid.mask, 4 * clouds[c].count + 256);
        free(all);
    }
    sr_cell_grid_release(&grid);
}

Test(grid, sorts_stably_on_any_number_of_threads)
{
    enum { COUNT = 50000 };
    const float *position[3];
    float *all = scatter((cloud){COUNT, {8, 8, 8}, 0, true}, position);
    sr_pool *pool = sr_pool_new(3);
    sr_cell_grid alone = {0}, shared = {0};
    sr_cell_grid_build(&alone, position, COUNT, 0.5f, NULL);
    sr_cell_grid_build(&shared, position, COUNT, 0.5f, pool);
    cr_assert_eq(memcmp(alone.index, shared.index, COUNT * sizeof *alone.index), 0);
    int misplaced = 0;
    for (size_t i = 1; i < COUNT; i++)
        misplaced += alone.bucket[i - 1] == alone.bucket[i] ? alone.index[i - 1] >= alone.index[i]
                                                            : alone.bucket[i - 1] > alone.bucket[i];
    cr_assert_eq(misplaced, 0);
    sr_cell_grid_release(&alone);
    sr_cell_grid_release(&shared);
    sr_pool_free(&pool);
    free(all);
}
