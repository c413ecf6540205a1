#include "sim/gas/poisson.h"

/* Tiles are whole cells on so many levels. The coarser ones are small enough to be worked as one box. */
enum { SPARSE_LEVELS = 3, MOST_ITERATIONS = 8, COARSEST_SWEEPS = 4 };

#define TOLERANCE 0.01

/* Chebyshev's weights for two Jacobi sweeps, which together damp the upper half of the spectrum to a third. */
#define FIRST_WEIGHT 0.5695f
#define SECOND_WEIGHT 1.7319f

typedef struct {
    const sr_poisson *self;
    const sr_tile_set *tiles;
    sr_pool *pool;
    float *pressure;
    int level;
    float factor;
    const float *from;
    float *to;
} pass;

void sr_poisson_start(sr_poisson *self, sr_arena *arena, const sr_lattice *lattice, float *const scratch[3])
{
    *self = (sr_poisson){.direction = scratch[2]};
    for (sr_lattice own = *lattice;;) {
        const bool first = self->level_count == 0;
        self->levels[self->level_count++] =
            (sr_grid_level){own,
                            sr_field_new(arena, &own, 1),
                            sr_field_new(arena, &own, sizeof(float)),
                            sr_field_new(arena, &own, sizeof(float)),
                            first ? scratch[0] : sr_field_new(arena, &own, sizeof(float)),
                            first ? scratch[1] : sr_field_new(arena, &own, sizeof(float))};
        const int *size = sr_box_scaled(own.all, 1, 2).high;
        if (size[0] <= 2 && size[1] <= 2 && size[2] <= 2)
            return;
        own = sr_lattice_of(size[0], size[1], size[2]);
    }
}

static void clear(const sr_grid_level *level, sr_box box)
{
    float *const fields[] = {level->inverse, level->residual, level->solution, level->spare};
    sr_field_clear(level->kinds, &level->lattice, 1, box);
    for (size_t i = 0; i < SR_COUNT(fields); i++)
        sr_field_clear(fields[i], &level->lattice, sizeof(float), box);
}

void sr_poisson_drop(const sr_poisson *self, sr_box cells)
{
    for (int level = 0; level < sr_min_int(self->level_count, SPARSE_LEVELS); level++)
        clear(&self->levels[level], sr_box_scaled(cells, 1, 1 << level));
}

static void run_pass(pass work, int level, sr_run_work *kernel)
{
    work.level = level;
    if (level < SPARSE_LEVELS)
        sr_tile_set_for(work.tiles, level < 2 ? work.pool : NULL, kernel, &work);
    else
        kernel(&work, work.tiles->bounds, 0);
}

/* What every kernel starts from. */
typedef struct {
    sr_grid_level level;
    sr_box box;
    int width;
} part;

SR_INLINE part part_of(const pass *work, sr_box run)
{
    for (int axis = 0; axis < 3; axis++) {
        run.low[axis] >>= work->level;
        run.high[axis] = ((run.high[axis] - 1) >> work->level) + 1;
    }
    return (part){work->self->levels[work->level], run, sr_box_width(run)};
}

SR_INLINE int row_of(const part *own, int y, int z)
{
    return sr_lattice_index(&own->level.lattice, own->box.low[0], y, z);
}

SR_INLINE float neighbours(const float *cell, const sr_lattice *lattice)
{
    const int y = lattice->step[1], z = lattice->step[2];
    return (cell[-1] + cell[1]) + (cell[-y] + cell[y]) + (cell[-z] + cell[z]);
}

/* The matrix times a field, at one cell. */
SR_INLINE float apply(const float *cell, float inverse, const sr_lattice *lattice)
{
    return sr_select(inverse > 0, *cell / sr_max(inverse, 1e-3f) - neighbours(cell, lattice), 0);
}

/* Eight sums at any vector width, so that all round alike. Rows of the first level are whole eights. */
SR_INLINE void add_products(sr_float8 *sum, const float *a, const float *b, int count)
{
    for (int i = 0; i < count; i += 8)
        *sum += *(const sr_float8 *)(a + i) * *(const sr_float8 *)(b + i);
}

SR_INLINE void keep_sum(const pass *work, size_t index, const sr_float8 *sum)
{
    const sr_float4 half = SR_FIRST_OF(*sum) + SR_SECOND_OF(*sum);
    work->self->sums.items[index] = (half[0] + half[1]) + (half[2] + half[3]);
}

static double sum_over_runs(pass work, sr_run_work *kernel)
{
    run_pass(work, 0, kernel);
    double sum = 0;
    for (size_t i = 0; i < work.tiles->runs.count; i++)
        sum += work.self->sums.items[i];
    return sum;
}

/* A wall one cell thick stays on every level. */
SR_RUN_KERNEL(coarsen_kinds)
{
    (void)index;
    const pass *work = context;
    const part own = part_of(work, run);
    const sr_grid_level fine = work->self->levels[work->level - 1];
    const int up = fine.lattice.step[1], back = fine.lattice.step[2];
    SR_EACH_ROW (own.box, y, z) {
        const uint8_t *from = fine.kinds + sr_lattice_index(&fine.lattice, 2 * own.box.low[0], 2 * y, 2 * z);
        uint8_t *restrict kinds = own.level.kinds + row_of(&own, y, z);
        for (int i = 0; i < own.width; i++) {
            int solid = 0, fluid = 0;
            for (int child = 0; child < 8; child++) {
                const int kind = from[2 * i + (child & 1) + (child >> 1 & 1) * up + (child >> 2) * back];
                solid += kind == SR_SOLID;
                fluid += kind == SR_FLUID;
            }
            kinds[i] = solid >= 4 ? SR_SOLID : fluid >= 4 ? SR_FLUID : SR_OPEN_AIR;
        }
    }
}

/* The open air begins half a cell of the first level past the last face, on every level. */
SR_RUN_KERNEL(find_diagonal)
{
    (void)index;
    const pass *work = context;
    const part own = part_of(work, run);
    const float to_air = 2 / (1 + 1 / (float)(1 << work->level));
    const int up = own.level.lattice.step[1], back = own.level.lattice.step[2];
    SR_EACH_ROW (own.box, y, z) {
        const uint8_t *kinds = own.level.kinds + row_of(&own, y, z);
        float *restrict inverse = own.level.inverse + row_of(&own, y, z);
        SR_INDEPENDENT
        for (int i = 0; i < own.width; i++) {
            const int beside[6] = {kinds[i - 1],  kinds[i + 1],    kinds[i - up],
                                   kinds[i + up], kinds[i - back], kinds[i + back]};
            int fluid = 0, air = 0;
            for (int side = 0; side < 6; side++) {
                fluid += beside[side] & SR_FLUID;
                air += beside[side] == SR_OPEN_AIR;
            }
            inverse[i] =
                sr_select((kinds[i] == SR_FLUID) & (fluid + air > 0), 1 / ((float)fluid + to_air * (float)air), 0);
        }
    }
}

SR_RUN_KERNEL(sweep)
{
    const pass *work = context;
    const part own = part_of(work, run);
    const float weight = work->factor;
    sr_float8 sum = {0};
    SR_EACH_ROW (own.box, y, z) {
        const int row = row_of(&own, y, z);
        const float *from = work->from + row, *residual = own.level.residual + row, *inverse = own.level.inverse + row;
        float *to = work->to + row;
        SR_INDEPENDENT
        for (int i = 0; i < own.width; i++)
            to[i] =
                from[i] + weight * (inverse[i] * (residual[i] + neighbours(from + i, &own.level.lattice)) - from[i]);
        if (work->level == 0)
            add_products(&sum, to, residual, own.width);
    }
    if (work->level == 0)
        keep_sum(work, index, &sum);
}

/* Hands down what the finer level has left, and makes the first sweep, which starts from 0. */
SR_RUN_KERNEL(restrict_residual)
{
    (void)index;
    const pass *work = context;
    const part own = part_of(work, run);
    const sr_grid_level fine = work->self->levels[work->level - 1];
    SR_EACH_ROW (own.box, y, z)
        for (int first = 0; first < own.width; first += SR_LONGEST_RUN / 2) {
            const int count = sr_min_int(own.width - first, SR_LONGEST_RUN / 2), row = row_of(&own, y, z) + first;
            float left[SR_LONGEST_RUN] = {0};
            for (int child = 0; child < 4; child++) {
                const int at =
                    sr_lattice_index(&fine.lattice, 2 * (own.box.low[0] + first), 2 * y + child / 2, 2 * z + child % 2);
                const float *residual = fine.residual + at, *solution = fine.solution + at,
                            *inverse = fine.inverse + at;
                for (int i = 0; i < 2 * count; i++)
                    left[i] += residual[i] - apply(solution + i, inverse[i], &fine.lattice);
            }
            float *residual = own.level.residual + row, *spare = own.level.spare + row;
            const float *inverse = own.level.inverse + row;
            SR_INDEPENDENT
            for (ptrdiff_t i = 0; i < count; i++) {
                residual[i] = sr_select(inverse[i] > 0, (left[2 * i] + left[2 * i + 1]) / 2, 0);
                spare[i] = FIRST_WEIGHT * inverse[i] * residual[i];
            }
        }
}

SR_RUN_KERNEL(prolong)
{
    (void)index;
    const pass *work = context;
    const part own = part_of(work, run);
    const sr_grid_level fine = work->self->levels[work->level - 1];
    SR_EACH_ROW (own.box, y, z)
        for (int child = 0; child < 4; child++) {
            const int at = sr_lattice_index(&fine.lattice, 2 * own.box.low[0], 2 * y + child / 2, 2 * z + child % 2);
            const float *from = own.level.solution + row_of(&own, y, z), *inverse = fine.inverse + at;
            float *to = fine.solution + at;
            SR_INDEPENDENT
            for (ptrdiff_t i = 0; i < own.width; i++) {
                to[2 * i] += sr_select(inverse[2 * i] > 0, from[i], 0);
                to[2 * i + 1] += sr_select(inverse[2 * i + 1] > 0, from[i], 0);
            }
        }
}

static pass sweeping(pass work, const float *from, float *to, float weight)
{
    work.from = from, work.to = to, work.factor = weight;
    return work;
}

/* From `spare`, which holds the first sweep, to `solution`. On the first level, gives its product with the residual. */
static double v_cycle(pass work, int index)
{
    const sr_grid_level *level = &work.self->levels[index];
    const pass forth = sweeping(work, level->spare, level->solution, SECOND_WEIGHT),
               back = sweeping(work, level->solution, level->spare, FIRST_WEIGHT);
    run_pass(forth, index, sweep);
    if (index + 1 < work.self->level_count) {
        run_pass(work, index + 1, restrict_residual);
        v_cycle(work, index + 1);
        run_pass(work, index + 1, prolong);
    }
    for (int i = 0; index + 1 == work.self->level_count && i < COARSEST_SWEEPS; i++) {
        run_pass(back, index, sweep);
        run_pass(forth, index, sweep);
    }
    run_pass(back, index, sweep);
    if (index == 0)
        return sum_over_runs(forth, sweep);
    run_pass(forth, index, sweep);
    return 0;
}

/* Takes the last step's pressure as the first direction, and sums the squares of what is asked for. */
SR_RUN_KERNEL(begin)
{
    const pass *work = context;
    const part own = part_of(work, run);
    sr_float8 sum = {0};
    SR_EACH_ROW (own.box, y, z) {
        const int row = row_of(&own, y, z);
        float *pressure = work->pressure + row, *direction = work->self->direction + row,
              *residual = own.level.residual + row;
        const float *inverse = own.level.inverse + row;
        SR_INDEPENDENT
        for (int i = 0; i < own.width; i++) {
            direction[i] = sr_select(inverse[i] > 0, pressure[i], 0);
            residual[i] = sr_select(inverse[i] > 0, residual[i], 0);
            pressure[i] = 0;
        }
        add_products(&sum, residual, residual, own.width);
    }
    keep_sum(work, index, &sum);
}

SR_RUN_KERNEL(turn)
{
    (void)index;
    const pass *work = context;
    const part own = part_of(work, run);
    const float kept = work->factor;
    SR_EACH_ROW (own.box, y, z) {
        float *restrict direction = work->self->direction + row_of(&own, y, z);
        const float *solution = own.level.solution + row_of(&own, y, z);
        for (int i = 0; i < own.width; i++)
            direction[i] = solution[i] + kept * direction[i];
    }
}

/* Leaves the matrix times the direction in `spare`, and sums its product with the direction. */
SR_RUN_KERNEL(multiply)
{
    const pass *work = context;
    const part own = part_of(work, run);
    sr_float8 sum = {0};
    SR_EACH_ROW (own.box, y, z) {
        const int row = row_of(&own, y, z);
        const float *direction = work->self->direction + row, *inverse = own.level.inverse + row;
        float *product = own.level.spare + row;
        SR_INDEPENDENT
        for (int i = 0; i < own.width; i++)
            product[i] = apply(direction + i, inverse[i], &own.level.lattice);
        add_products(&sum, product, direction, own.width);
    }
    keep_sum(work, index, &sum);
}

/* Goes along the direction, sums the squares of what is left, and makes the next cycle's first sweep. */
SR_RUN_KERNEL(descend)
{
    const pass *work = context;
    const part own = part_of(work, run);
    const float length = work->factor;
    sr_float8 sum = {0};
    SR_EACH_ROW (own.box, y, z) {
        const int row = row_of(&own, y, z);
        const float *direction = work->self->direction + row, *inverse = own.level.inverse + row;
        float *pressure = work->pressure + row, *residual = own.level.residual + row, *spare = own.level.spare + row;
        SR_INDEPENDENT
        for (int i = 0; i < own.width; i++) {
            pressure[i] += length * direction[i];
            residual[i] -= length * spare[i];
            spare[i] = FIRST_WEIGHT * inverse[i] * residual[i];
        }
        add_products(&sum, residual, residual, own.width);
    }
    keep_sum(work, index, &sum);
}

void sr_poisson_solve(sr_poisson *self, const sr_tile_set *tiles, float *pressure, sr_pool *pool)
{
    SR_RESERVE(self->sums, tiles->runs.count);
    pass work = {self, tiles, pool, .factor = 1};
    work.pressure = pressure;
    for (int level = 0; level < self->level_count; level++) {
        if (level >= SPARSE_LEVELS)
            clear(&self->levels[level], self->levels[level].lattice.all);
        if (level > 0)
            run_pass(work, level, coarsen_kinds);
        run_pass(work, level, find_diagonal);
    }
    const double enough = sum_over_runs(work, begin) * (TOLERANCE * TOLERANCE) + 1e-12;
    run_pass(work, 0, multiply);
    double left = sum_over_runs(work, descend), before = INFINITY;
    for (int i = 0; i < MOST_ITERATIONS && left > enough; i++) {
        const double product = v_cycle(work, 0);
        work.factor = (float)(product / before);
        run_pass(work, 0, turn);
        const double curvature = sum_over_runs(work, multiply);
        /* A pocket that is sealed and swelling has no answer. */
        if (!(product > 0 && curvature > 0.01 * product))
            return;
        work.factor = (float)(product / curvature);
        left = sum_over_runs(work, descend);
        before = product;
    }
}
