#include "sim/neighbour/survey.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

/* Sums are kept in WIDTH parts at every vector width, so that they round alike. */
enum { WIDTH = 8, MOST_CANDIDATES = 256, PARTICLES_A_JOB = 1024, PREFETCH_AHEAD = 16 };

typedef struct {
    const sr_population *seers, *seen;
    float spacing;
    uint32_t salt;
    sr_neighbourhood *found;
} survey_job;

/* The contents of 27 cells, side by side. */
typedef struct {
    _Alignas(64) float position[3][MOST_CANDIDATES + 2 * WIDTH], velocity[3][MOST_CANDIDATES + 2 * WIDTH];
    uint32_t count;
    float stands_for; /* each of them, if they are a sample */
} candidate_list;

static size_t jobs_for(const sr_population *population)
{
    return (population->grid.count + PARTICLES_A_JOB - 1) / PARTICLES_A_JOB;
}

static size_t job_end(const sr_population *population, size_t job)
{
    return job + 1 < jobs_for(population) ? (job + 1) * PARTICLES_A_JOB : population->grid.count;
}

void sr_population_resize(sr_population *population, size_t count)
{
    for (int axis = 0; axis < 3; axis++) {
        SR_RESERVE(population->position[axis], count + 1);
        SR_RESERVE(population->sorted_velocity[axis], count + SR_CELL_GRID_PADDING);
        memset(population->sorted_velocity[axis].items + count, 0, SR_CELL_GRID_PADDING * sizeof(float));
    }
    SR_RESERVE(population->velocity, count + 1);
    population->velocity.count = count;
}

static void sort_velocities(void *context, size_t job, int worker)
{
    (void)worker;
    const sr_population *self = context;
    float *const sorted[3] = {self->sorted_velocity[0].items, self->sorted_velocity[1].items,
                              self->sorted_velocity[2].items};
    for (size_t i = job * PARTICLES_A_JOB, past = job_end(self, job); i < past; i++)
        SR_SET_LANE(sorted, i, self->velocity.items[self->grid.index[i]]);
}

void sr_population_sort(sr_population *population, float radius, sr_pool *pool)
{
    const float *const position[3] = {population->position[0].items, population->position[1].items,
                                      population->position[2].items};
    population->radius = radius;
    sr_cell_grid_build(&population->grid, position, population->velocity.count, radius, pool);
    sr_pool_for(pool, jobs_for(population), sort_velocities, population);
}

void sr_population_release(sr_population *population)
{
    for (int axis = 0; axis < 3; axis++) {
        free(population->position[axis].items);
        free(population->sorted_velocity[axis].items);
    }
    free(population->velocity.items);
    sr_cell_grid_release(&population->grid);
}

SR_INLINE void copy_candidates(const sr_population *seen, uint32_t from, candidate_list *list, uint32_t to,
                               size_t count)
{
    for (int axis = 0; axis < 3; axis++) {
        memcpy(list->position[axis] + to, seen->grid.position[axis] + from, count * sizeof(float));
        memcpy(list->velocity[axis] + to, seen->sorted_velocity[axis].items + from, count * sizeof(float));
    }
}

SR_INLINE void list_candidates(const sr_population *seen, uint32_t bucket, uint32_t salt, candidate_list *list)
{
    sr_cell_grid_run runs[SR_CELL_GRID_RUNS];
    const int run_count = sr_cell_grid_runs(&seen->grid, bucket, runs);
    uint32_t total = 0, count = 0;
    for (int r = 0; r < run_count; r++)
        total += runs[r].past - runs[r].first;
    const uint32_t stride = (total + MOST_CANDIDATES - 1) / MOST_CANDIDATES;
    if (stride <= 1) {
        for (int r = 0; r < run_count; r++) {
            /* Most runs are short, and two whole vectors, which the padding allows, cost less than a branch that is
             * guessed wrong. */
            const uint32_t first = runs[r].first, length = runs[r].past - first;
            for (uint32_t done = 0; done < length; done += 2 * WIDTH)
                copy_candidates(seen, first + done, list, count + done, (size_t)2 * WIDTH);
            count += length;
        }
    } else {
        uint32_t skip = sr_hash(salt, bucket) % stride;
        for (int r = 0; r < run_count; r++) {
            uint32_t next = runs[r].first + skip;
            for (; next < runs[r].past; next += stride)
                copy_candidates(seen, next, list, count++, 1);
            skip = next - runs[r].past;
        }
    }
    copy_candidates(seen, (uint32_t)seen->grid.count, list, count, WIDTH);
    list->count = count;
    list->stands_for = (float)(stride > 1 ? stride : 1);
}

/* From a plain loop, compilers keep the ten sums in memory. */
typedef float float_parts __attribute__((vector_size(WIDTH * sizeof(float)), may_alias));
typedef int32_t int_parts __attribute__((vector_size(WIDTH * sizeof(float))));
typedef float half_parts __attribute__((vector_size(WIDTH / 2 * sizeof(float))));
#define PARTS_AT(row, first) (*(const float_parts *)((row) + (first)))
#define POSITIVE_PARTS(parts) ((float_parts)((int_parts)(parts) & ~((int_parts)(parts) >> 31)))

SR_INLINE float add_parts(const float_parts *parts)
{
    const float_parts all = *parts;
    const half_parts sum = (half_parts){all[0], all[1], all[2], all[3]} + (half_parts){all[4], all[5], all[6], all[7]};
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

SR_INLINE sr_vec add_vector_parts(const float_parts parts[3], float factor)
{
    return sr_scale((sr_vec){add_parts(&parts[0]), add_parts(&parts[1]), add_parts(&parts[2])}, factor);
}

SR_INLINE sr_neighbourhood sum_candidates(const candidate_list *list, sr_vec place, float radius, float spacing)
{
    const float_parts zero = {0};
    float_parts weight = zero, offset[3] = {zero, zero, zero}, velocity[3] = {zero, zero, zero},
                crowding[3] = {zero, zero, zero};
    const float seen_within = radius * radius, close_within = spacing * spacing, softening = close_within / 1024;
    for (size_t first = 0; first < list->count; first += WIDTH) {
        const float_parts to[3] = {PARTS_AT(list->position[0], first) - place.x,
                                   PARTS_AT(list->position[1], first) - place.y,
                                   PARTS_AT(list->position[2], first) - place.z};
        const float_parts square = to[0] * to[0] + to[1] * to[1] + to[2] * to[2];
        const float_parts share = POSITIVE_PARTS(seen_within - square);
        const float_parts push = POSITIVE_PARTS(close_within - square) / (square + softening);
        weight += share;
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] += to[axis] * share;
            velocity[axis] += PARTS_AT(list->velocity[axis], first) * share;
            crowding[axis] += to[axis] * push;
        }
    }
    const float each = list->stands_for / seen_within;
    return (sr_neighbourhood){add_parts(&weight) * each, add_vector_parts(offset, each),
                              add_vector_parts(velocity, each),
                              add_vector_parts(crowding, -list->stands_for / (1.5f * spacing))};
}

SR_KERNEL(survey_some, (void *context, size_t job, int worker), (context, job, worker))
{
    (void)worker;
    const survey_job *self = context;
    const sr_cell_grid *own = &self->seers->grid;
    const uint32_t salt = sr_hash(self->salt, (uint32_t)job);
    candidate_list list;
    list.count = 0;
    list.stands_for = 1;
    uint32_t listed = UINT32_MAX;
    for (size_t i = job * PARTICLES_A_JOB, past = job_end(self->seers, job); i < past; i++) {
        const sr_vec place = SR_LANE(own->position, i);
        const uint32_t bucket =
            self->seen == self->seers ? own->bucket[i] : sr_cell_grid_bucket(&self->seen->grid, place);
        if (bucket != listed)
            list_candidates(self->seen, bucket, salt, &list);
        listed = bucket;
        if (i + PREFETCH_AHEAD < past) {
            const sr_neighbourhood *soon = &self->found[own->index[i + PREFETCH_AHEAD]];
            __builtin_prefetch(soon, 1);
            __builtin_prefetch(&soon->crowding.z, 1);
        }
        self->found[own->index[i]] = sum_candidates(&list, place, self->seen->radius, self->spacing);
    }
}

void sr_survey(const sr_population *seers, const sr_population *seen, float spacing, uint32_t salt,
               sr_neighbourhood *found, sr_pool *pool)
{
    sr_pool_for(pool, jobs_for(seers), survey_some, &(survey_job){seers, seen, spacing, salt, found});
}
