#include "draw/footage/haze.h"

#include "draw/matte/mask.h"
#include "draw/volume/volume.h"
#include "draw/world/atmosphere.h"

#include <stdlib.h>

enum { FEWEST_ROWS = 135 };

/* As a share of the frame's shorter side. */
#define LONGEST_SHIFT 0.05f
/* At a `haze` of 1, the shift for each unit of slope in the depth of hot air, as a share of the gas's longest side. */
#define GAS_SHIFT 0.002f
/* In fine cells. */
#define STEP 2.5f

typedef struct {
    sr_haze *self;
    const sr_shot *shot;
    sr_rect all;
} finding;

/* The layer is cleared only once something shifts. */
static void include(const finding *work, sr_rect rect)
{
    sr_haze *self = work->self;
    if (sr_rect_empty(self->bounds)) {
        sr_image_buffer_resize(&self->shifts, work->all);
        sr_layer_fill(&self->shifts.layer, (sr_rgba){0});
    }
    self->bounds = sr_rect_join(self->bounds, rect);
}

/* What stands before the haze is not bent by it. */
static void add_shift(const finding *work, int x, int y, float depth, float across, float down)
{
    const sr_shot *shot = work->shot;
    const int side = 1 << work->self->level;
    const float shown =
        shot->masks
            ? sr_masks_visibility(shot->masks, sr_min_int(sr_max_int(x * side + side / 2, 0), shot->grid.width - 1),
                                  sr_min_int(sr_max_int(y * side + side / 2, 0), shot->grid.height - 1), depth)
            : 1;
    *sr_layer_at(&work->self->shifts.layer, x, y) += (sr_rgba){across, down} * shown;
}

/* A ball of hot air is a lens that shrinks what is behind it. `strength` is the longest shift over the radius. */
static void add_lens(const finding *work, sr_vec seen, float radius, float strength)
{
    const float side = (float)(1 << work->self->level), gain = strength * radius * 3.4939f;
    const sr_rect rect = sr_rect_meet(
        work->all, (sr_rect){sr_to_int((seen.x - radius) / side), sr_to_int((seen.y - radius) / side),
                             sr_to_int((seen.x + radius) / side + 1), sr_to_int((seen.y + radius) / side + 1)});
    if (sr_rect_empty(rect))
        return;
    include(work, rect);
    for (int y = rect.y0; y < rect.y1; y++)
        for (int x = rect.x0; x < rect.x1; x++) {
            const float u = (((float)x + 0.5f) * side - seen.x) / radius,
                        v = (((float)y + 0.5f) * side - seen.y) / radius, inside = 1 - u * u - v * v;
            if (inside > 0)
                add_shift(work, x, y, seen.z, gain * inside * inside * u, gain * inside * inside * v);
        }
}

static void add_particles(const finding *work, const sr_slice *slice)
{
    const sr_view *view = &work->shot->view;
    const sr_look *look = work->shot->scene->looks[slice->source->rank];
    sr_sample sample;
    if (sr_value_is(&look->haze, 0) || !sr_slice_sample(slice, &sample))
        return;
    _Alignas(64) sr_lanes haze;
    sr_eval(&look->haze, &sample.block, &haze);
    for (int i = 0; i < slice->batch->count; i++) {
        float magnify = 0;
        const sr_vec seen = sr_project(view, SR_LANE(sample.position, i), &magnify);
        const float radius = sample.size[0][i] * magnify / 2, strength = haze[i] * sample.alpha[i];
        if (sample.shown[i] != 0 && (!view->perspective || seen.z > SR_NEAREST) && radius > 0 && fabsf(strength) > 0 &&
            fabsf(seen.x) + fabsf(seen.y) + radius + fabsf(strength) < 1e7f)
            add_lens(work, seen, radius, strength);
    }
}

typedef struct {
    const finding *work;
    const sr_volume *volume;
    sr_rect rect;
    float *depths; /* of hot air along each pixel's ray, in fine cells */
} sounding;

/* Air bends light by how thin it is, and a heat of 1 is about six times as thin as the air around. */
SR_KERNEL(sound_row, (const sounding *job, int y), (job, y))
{
    const sr_volume *volume = job->volume;
    const sr_view view = job->work->shot->view;
    const float side = (float)(1 << job->work->self->level), k = (float)volume->coarseness, spreads = view.perspective;
    const sr_vec offset = sr_vec_splat((k - 1) / 2), low = sr_madd(offset, sr_box_first(volume->medium.bounds), k),
                 high = sr_madd(offset, sr_box_last(volume->medium.bounds), k),
                 middle = sr_scale(sr_box_last(volume->fine.all), 0.5f);
    const float back = sr_length(middle) + 4 * k;
    for (int x = job->rect.x0; x < job->rect.x1; x++) {
        const sr_vec aside = sr_pixel_aside(&view, ((float)x + 0.5f) * side, ((float)y + 0.5f) * side),
                     eye = sr_mul(sr_sub(sr_madd(view.eye, aside, 1 - spreads), volume->origin), volume->per_voxel),
                     way = sr_normalize(sr_mul(sr_madd(view.axes.z, aside, spreads), volume->per_voxel));
        /* Steps are counted from abreast of the middle, so that neighbouring rays take the same ones. */
        const float lead = sr_dot(sr_sub(middle, eye), way) - back;
        const sr_vec from = sr_madd(eye, way, lead);
        const sr_ray_span span = sr_ray_within(low, high, from, way, 2 * back);
        const int first = (int)(sr_clamp(sr_max(span.enter, -lead * spreads), 0, 2 * back) / STEP) + 1,
                  last = (int)(sr_clamp(span.leave, 0, 2 * back) / STEP);
        float sum = 0;
        for (int step = first; step <= last; step++) {
            const sr_lattice_point at = sr_lattice_locate(&volume->fine, sr_madd(from, way, (float)step * STEP));
            const float swelling = 5 * sr_max(sr_trilinear4(volume->matter, &volume->fine, at)[SR_HEAT], 0);
            sum += swelling / (1 + swelling);
        }
        job->depths[sr_rect_index(job->rect, x, y)] = sum * STEP;
    }
}

static void sound(void *context, size_t row, int worker)
{
    (void)worker;
    const sounding *job = context;
    sound_row(job, job->rect.y0 + (int)row);
}

static void add_gas(const finding *work, const sr_volume *volume, sr_pool *pool)
{
    const int level = work->self->level;
    const sr_rect inner = sr_rect_meet(sr_rect_grown(sr_volume_bounds(volume, work->shot, level), 1, 1), work->all);
    float magnify = 0;
    const float depth = sr_project(&work->shot->view, volume->middle, &magnify).z;
    if (sr_rect_empty(inner))
        return;
    sounding job = {work, volume, sr_rect_grown(inner, 1, 1)};
    const int stride = job.rect.x1 - job.rect.x0;
    job.depths = sr_alloc((size_t)stride * (size_t)(job.rect.y1 - job.rect.y0), sizeof(float));
    sr_pool_for(pool, (size_t)(job.rect.y1 - job.rect.y0), sound, &job);
    const float voxel = sr_min(magnify / fabsf(volume->per_voxel.x), (float)work->shot->grid.height);
    const float gain = volume->optics.haze * volume->medium.weight * GAS_SHIFT *
                       sr_vec_extent(sr_box_last(volume->fine.all)) * voxel * voxel / (float)(2 << level);
    include(work, inner);
    for (int y = inner.y0; y < inner.y1; y++)
        for (int x = inner.x0; x < inner.x1; x++) {
            const float *here = job.depths + sr_rect_index(job.rect, x, y);
            add_shift(work, x, y, depth, gain * (here[-1] - here[1]), gain * (here[-stride] - here[stride]));
        }
    free(job.depths);
}

/* Eases long shifts toward the limit, and leaves short ones all but alone. */
static void limit_shifts(const sr_haze *self, float longest)
{
    for (int y = self->bounds.y0; y < self->bounds.y1; y++)
        for (int x = self->bounds.x0; x < self->bounds.x1; x++) {
            sr_rgba *shift = sr_layer_at(&self->shifts.layer, x, y);
            const float square = sr_rgba_gap_squared(*shift, (sr_rgba){0}) / (longest * longest);
            *shift /= sqrtf(sqrtf(1 + square * square));
        }
}

void sr_haze_find(sr_haze *self, const sr_shot *shot, const sr_slice *slices, size_t slice_count, sr_pool *pool)
{
    const int side = sr_min_int(shot->grid.width, shot->grid.height);
    *self = (sr_haze){self->shifts, .grid = shot->grid};
    while (side >> (self->level + 1) >= FEWEST_ROWS && self->level < SR_MAX_ENLARGEMENT)
        self->level++;
    const finding work = {self, shot, sr_level_rect(shot->grid, self->level)};
    for (size_t i = 0; i < slice_count; i++)
        add_particles(&work, &slices[i]);
    for (size_t i = 0; i < shot->volumes->count; i++)
        if (shot->volumes->all.items[i]->optics.haze > 0)
            add_gas(&work, shot->volumes->all.items[i], pool);
    limit_shifts(self, LONGEST_SHIFT * (float)side);
}
