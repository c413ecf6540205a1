/* The grid follows the mean and the spread of the particles, which change smoothly where their bounds would jump. */
#include "draw/light/particle_medium.h"

#include <stdlib.h>

enum { LONGEST_SIDE = 96, USUAL_CELLS = 56 * 56 * 56, SLAB = 4 };

/* It reaches so many standard deviations from the mean. */
#define REACH 3.2
/* In cells. A smaller ball would flicker as it crossed them. */
#define LEAST_RADIUS 1.6f

typedef struct {
    sr_vec place;
    float radius, area; /* the second stops all light */
} ball;

typedef struct {
    sr_particle_medium *self;
    SR_ARRAY(ball) balls;
    sr_shadow *shadows;
} casting;

static void list_balls(casting *work, const sr_look *look, const sr_slice *slice)
{
    sr_sample sample;
    if (!look->blend.covers || !look->figure->shader || look->figure->emit || look->figure->sized_in_pixels ||
        !sr_slice_sample(slice, &sample))
        return;
    const float spread = sqrtf(7 * look->profile.variance);
    for (int i = 0; i < slice->batch->count; i++) {
        const float square = sample.size[0][i] * sample.size[1][i], alpha = sample.alpha[i];
        /* What covers by alpha has an optical depth of -ln(1 - alpha), which this follows while that is finite. */
        const ball own = {SR_LANE(sample.position, i), spread * sqrtf(square),
                          square * look->profile.mean[3] * alpha * (1 + alpha)};
        if (sample.shown[i] > 0 && own.area > 0 && own.area + sr_dot(own.place, own.place) < 1e18f)
            SR_PUSH(work->balls, own);
    }
}

static void fit_grid(const casting *work, sr_medium *medium)
{
    double total = 0, sum[3] = {0}, squares[3] = {0}, half[3];
    for (const ball *own = work->balls.items; own < work->balls.items + work->balls.count; own++) {
        total += own->area;
        for (int axis = 0; axis < 3; axis++) {
            const double at = sr_component(own->place, axis);
            sum[axis] += own->area * at;
            squares[axis] += own->area * (at * at + (double)own->radius * own->radius / 7);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        sum[axis] /= total;
        half[axis] = REACH * sqrt(fmax(squares[axis] / total - sum[axis] * sum[axis], 1e-12));
    }
    const float cell = (float)fmax(cbrt(8 * half[0] * half[1] * half[2] / USUAL_CELLS),
                                   fmax(fmax(half[0], half[1]), half[2]) / (LONGEST_SIDE / 2.0 - 3));
    for (int axis = 0; axis < 3; axis++) {
        const int cells = sr_min_int((int)(half[axis] / cell) + 3, LONGEST_SIDE / 2);
        medium->bounds.low[axis] = LONGEST_SIDE / 2 - cells;
        medium->bounds.high[axis] = LONGEST_SIDE / 2 + cells;
    }
    medium->per_cell = (sr_vec){1 / cell, 1 / cell, 1 / cell};
    medium->origin = sr_madd((sr_vec){(float)sum[0], (float)sum[1], (float)sum[2]}, (sr_vec){cell, cell, cell},
                             -LONGEST_SIDE / 2.0f);
}

/* Each slab takes the balls in their order of birth, so neither threads nor batches matter. */
SR_KERNEL(fill_slab, (void *context, size_t item, int worker), (context, item, worker))
{
    (void)worker;
    const casting *work = context;
    const sr_medium medium = work->self->medium;
    const sr_box layers = {{0, (int)item * SLAB, 0}, {LONGEST_SIDE, ((int)item + 1) * SLAB, LONGEST_SIDE}},
                 slab = sr_box_meet(layers, sr_box_grown(medium.bounds, -1));
    const float per_cell = medium.per_cell.x;
    sr_field_clear(medium.depth, &medium.lattice, sizeof(float), sr_box_meet(layers, medium.bounds));
    for (size_t i = 0; !sr_box_empty(slab) && i < work->balls.count; i++) {
        const ball *own = &work->balls.items[i];
        const sr_vec middle = sr_medium_cell(&medium, own->place);
        const float radius = sr_max(own->radius * per_cell, LEAST_RADIUS), per_square = 1 / (radius * radius);
        if (middle.y + radius < (float)slab.low[1] || middle.y - radius > (float)slab.high[1])
            continue;
        const float peak = own->area * per_cell * per_cell * per_square / radius * (105 / (32 * SR_PI));
        const sr_box cells = sr_box_meet(
            sr_box_between(sr_madd(middle, (sr_vec){1, 1, 1}, 1 - radius), sr_madd(middle, (sr_vec){1, 1, 1}, radius)),
            slab);
        SR_EACH_ROW (cells, y, z) {
            const float dy = (float)y - middle.y, dz = (float)z - middle.z, room = 1 - (dy * dy + dz * dz) * per_square;
            float *depth = medium.depth + sr_lattice_index(&medium.lattice, 0, y, z);
            for (int x = cells.low[0]; x < (room > 0 ? cells.high[0] : 0); x++) {
                const float dx = (float)x - middle.x, within = sr_max(room - dx * dx * per_square, 0);
                depth[x] += peak * within * within;
            }
        }
    }
}

static void sweep(void *context, size_t item, int worker)
{
    (void)worker;
    const casting *work = context;
    sr_medium_sweep(&work->self->medium, &work->shadows[item].lamp, work->self->reached[item]);
    SR_PUSH(work->shadows[item].media, (sr_medium_shadow){&work->self->medium, work->self->reached[item]});
}

void sr_particle_medium_cast(sr_particle_medium *self, const sr_draw_scene *scene, const sr_slice *slices,
                             size_t slice_count, sr_shadow *shadows, int shadow_count, sr_pool *pool)
{
    casting work = {self, .shadows = shadows};
    for (size_t i = 0; shadow_count && i < slice_count; i++)
        list_balls(&work, scene->looks[slices[i].source->rank], &slices[i]);
    if (!work.balls.count)
        return;
    if (!self->arena) {
        self->arena = sr_arena_new();
        self->medium = (sr_medium){sr_lattice_of(LONGEST_SIDE, LONGEST_SIDE, LONGEST_SIDE), .weight = 1};
        self->medium.depth = sr_field_new(self->arena, &self->medium.lattice, sizeof(float));
        for (int i = 0; i < SR_MAX_SHADOWS; i++)
            self->reached[i] = sr_field_new(self->arena, &self->medium.lattice, sizeof(float));
    }
    fit_grid(&work, &self->medium);
    sr_pool_for(pool, LONGEST_SIDE / SLAB, fill_slab, &work);
    sr_pool_for(pool, (size_t)shadow_count, sweep, &work);
    free(work.balls.items);
}
