#include "draw/volume/volume.h"

#include "sim/gas/fine_rows.h"

#include <stdlib.h>

/* The light's grid has at most so many cells a side, unless that would make them wider than a tile. */
enum { MOST_LIGHT_CELLS = 100, MOST_CLEARANCE = 7 };

/* A fire is far brighter than a picture can show it, and lights things accordingly. */
#define FIRELIGHT 3.0f
/* The heat whose colour stands for all of a fire's. */
#define USUAL_HEAT 0.85f

static void free_volume(sr_volume *volume)
{
    if (!volume)
        return;
    free(volume->filled.runs.items);
    sr_arena_free(&(sr_arena *){volume->arena});
}

void sr_volumes_release(sr_volumes *volumes)
{
    for (size_t i = 0; i < volumes->all.count; i++)
        free_volume(volumes->all.items[i]);
    free((void *)volumes->all.items);
}

static sr_volume *new_volume(const sr_gas_state *state)
{
    const sr_fluid *fluid = state->fluid;
    sr_arena *arena = sr_arena_new();
    sr_volume *self = sr_arena_alloc(arena, 1, sizeof *self);
    int cells = 1;
    while (cells < SR_GAS_TILE && state->gas->cells > (int64_t)cells * MOST_LIGHT_CELLS)
        cells *= 2;
    const int *size = sr_box_scaled(fluid->cells.all, 1, cells).high;
    const sr_lattice coarse = sr_lattice_of(size[0], size[1], size[2]);
    *self = (sr_volume){arena,
                        state->gas,
                        .fine = fluid->fine,
                        .detail = fluid->shape.detail,
                        .filled = sr_tile_set_new(arena, &fluid->cells),
                        .coarseness = cells * fluid->shape.detail,
                        .medium = {coarse}};
    self->matter = sr_field_new(arena, &self->fine, sizeof(sr_float4));
    self->tint = fluid->shape.tinted ? sr_field_new(arena, &self->fine, sizeof(sr_float4)) : NULL;
    self->medium.depth = sr_field_new(arena, &coarse, sizeof(float));
    self->shine = sr_field_new(arena, &coarse, sizeof(float));
    self->clearance = sr_field_new(arena, &coarse, 1);
    self->spare = sr_field_new(arena, &coarse, 1);
    self->light = sr_field_new(arena, &coarse, sizeof(sr_float4));
    for (int i = 0; i < SR_MAX_SHADOWS; i++)
        self->reached[i] = sr_field_new(arena, &coarse, sizeof(float));
    sr_indirect_start(&self->indirect, arena, &coarse);
    return self;
}

static void drop(void *context, sr_box cells)
{
    const sr_volume *self = context;
    const sr_box fine = sr_box_scaled(cells, self->detail, 1), coarse = sr_box_scaled(fine, 1, self->coarseness);
    sr_field_clear(self->matter, &self->fine, sizeof(sr_float4), fine);
    sr_field_clear(self->tint, &self->fine, sizeof(sr_float4), fine);
    sr_field_clear(self->medium.depth, &self->medium.lattice, sizeof(float), coarse);
    sr_field_clear(self->shine, &self->medium.lattice, sizeof(float), coarse);
}

SR_KERNEL(add_row,
          (const sr_gas_optics *given, const float *cells, int count, float *restrict extinction,
           float *restrict emission),
          (given, cells, count, extinction, emission))
{
    const sr_gas_optics optics = *given;
    for (ptrdiff_t i = 0; i < count; i++) {
        const float fuel = cells[4 * i + SR_FUEL];
        const sr_gas_sample own = sr_gas_sample_of(&optics, sr_flame_between(fuel, fuel), cells[4 * i + SR_HEAT],
                                                   cells[4 * i + SR_SOOT], cells[4 * i + SR_SMOKE]);
        extinction[i] += own.extinction, emission[i] += own.emission;
    }
}

SR_RUN_KERNEL(summarise)
{
    (void)index;
    const sr_volume *self = context;
    const int k = self->coarseness;
    const sr_box fine = sr_box_scaled(run, self->detail, 1), coarse = sr_box_scaled(fine, 1, k);
    const int count = sr_box_width(fine), cells = sr_box_width(coarse);
    SR_EACH_ROW (coarse, y, z) {
        _Alignas(64) sr_fine_row extinction, emission;
        for (int i = 0; i < count; i++)
            extinction[i] = emission[i] = 0;
        for (int part = 0; part < k * k; part++)
            add_row(&self->optics,
                    (const float *)(self->matter +
                                    sr_lattice_index(&self->fine, fine.low[0], y * k + part / k, z * k + part % k)),
                    count, extinction, emission);
        const int row = sr_lattice_index(&self->medium.lattice, coarse.low[0], y, z);
        float *depth = self->medium.depth + row, *restrict shine = self->shine + row;
        sr_sum_groups(extinction, depth, cells, k, 1 / (float)(k * k));
        sr_sum_groups(emission, shine, cells, k, 1 / (float)(k * k));
        for (int i = 0; i < cells; i++)
            shine[i] /= 1 + depth[i];
    }
}

/* Chebyshev's distance, an axis at a time. */
SR_KERNEL(find_clearance, (const sr_volume *self), (self))
{
    const sr_lattice *lattice = &self->medium.lattice;
    const sr_box box =
        sr_box_meet(sr_box_grown(self->medium.bounds, 2), sr_box_grown(lattice->all, SR_LATTICE_RIM - 1));
    const int count = sr_box_width(box);
    uint8_t *from = self->spare, *to = self->clearance;
    SR_EACH_ROW (box, y, z) {
        const int row = sr_lattice_index(lattice, box.low[0], y, z);
        const float *depth = self->medium.depth + row, *shine = self->shine + row;
        uint8_t *restrict own = from + row;
        for (int i = 0; i < count; i++)
            own[i] = depth[i] + shine[i] > 3e-5f ? 0 : MOST_CLEARANCE;
    }
    for (int axis = 0; axis < 3; axis++, from = to, to = to == self->spare ? self->clearance : self->spare)
        SR_EACH_ROW (box, y, z) {
            const int row = sr_lattice_index(lattice, box.low[0], y, z), at = axis == 1 ? y : z;
            uint8_t *restrict own = memcpy(to + row, from + row, (size_t)count);
            for (int by = 1 - MOST_CLEARANCE; by < MOST_CLEARANCE; by++) {
                const uint8_t *other = from + row + (ptrdiff_t)by * lattice->step[axis], least = (uint8_t)abs(by);
                const int first = axis ? 0 : sr_max_int(-by, 0), past = axis ? count : sr_min_int(count - by, count);
                if (axis == 0 || (at + by >= box.low[axis] && at + by < box.high[axis]))
                    for (int i = first; i < past; i++) {
                        const uint8_t far = other[i] > least ? other[i] : least;
                        own[i] = own[i] < far ? own[i] : far;
                    }
            }
        }
}

typedef struct {
    double power, sum[3], squares;
} fire_bin;

static void bin_row(const sr_volume *self, int y, int z, fire_bin *bins)
{
    const sr_medium *medium = &self->medium;
    const int first = medium->bounds.low[0], count = sr_box_width(medium->bounds), *size = medium->lattice.all.high;
    const float *shine = self->shine + sr_lattice_index(&medium->lattice, first, y, z);
    sr_float4 around[SR_LATTICE_POINTS];
    bool known = false;
    for (int i = 0; i < count; i++) {
        if (!(shine[i] > 1e-5f))
            continue;
        if (!known)
            sr_indirect_row(&self->indirect, first, y, z, count, around);
        known = true;
        const int x = first + i;
        const double power = shine[i] * around[i][SR_OPENNESS] * around[i][SR_OPENNESS];
        fire_bin *bin = &bins[(y * SR_FIRE_BINS / size[1] * SR_FIRE_BINS + z * SR_FIRE_BINS / size[2]) * SR_FIRE_BINS +
                              x * SR_FIRE_BINS / size[0]];
        *bin = (fire_bin){bin->power + power,
                          {bin->sum[0] + power * x, bin->sum[1] + power * y, bin->sum[2] + power * z},
                          bin->squares + power * (x * x + y * y + z * z)};
    }
}

static void find_fires(sr_volume *self, uint32_t seed)
{
    const sr_medium *medium = &self->medium;
    fire_bin bins[SR_COUNT(self->fires)] = {0};
    SR_EACH_ROW (medium->bounds, y, z)
        bin_row(self, y, z, bins);
    const float area = 1 / (medium->per_cell.x * medium->per_cell.x);
    const sr_vec color =
        sr_scale(sr_heat_color(&self->optics, USUAL_HEAT), FIRELIGHT * self->optics.light * medium->weight * area);
    self->fire_count = 0;
    for (uint32_t i = 0; i < SR_COUNT(bins); i++) {
        const double power = fmax(bins[i].power, 1e-30);
        const sr_vec middle = {(float)(bins[i].sum[0] / power), (float)(bins[i].sum[1] / power),
                               (float)(bins[i].sum[2] / power)},
                     place = sr_add(medium->origin, sr_vec_div(middle, medium->per_cell)),
                     light = sr_scale(color, (float)power);
        const float spread = (sr_max((float)(bins[i].squares / power) - sr_dot(middle, middle), 0) + 4) * area;
        /* Its key interleaves the bits of the bin's place, so that neighbours are joined first. */
        const uint32_t order = (i & 0x21) | (i & 0x02) << 2 | (i & 0x04) >> 1 | (i & 0x08) << 1 | (i & 0x10) >> 2;
        if (sr_light_counts(place, light, sqrtf(spread)))
            self->fires[self->fire_count++] =
                (sr_cluster){sr_cluster_key(medium->origin, (seed & 0xffc00000) | order << 16), place, light, spread};
    }
}

static void place(sr_volume *self, const sr_gas_state *state)
{
    const sr_effect_instance *instance = state->instance;
    const float voxel = state->grid.cell / (float)self->detail, k = (float)self->coarseness;
    const sr_vec scales = {instance->scale, instance->flipped ? -instance->scale : instance->scale, instance->scale};
    self->per_voxel = sr_vec_div(sr_vec_splat(1 / voxel), scales);
    self->origin = sr_add(instance->position, sr_mul(sr_madd(state->grid.corner, sr_vec_splat(0.5f), voxel), scales));
    self->medium.per_cell = sr_scale(self->per_voxel, 1 / k);
    self->medium.origin = sr_add(self->origin, sr_vec_div(sr_vec_splat((k - 1) / 2), self->per_voxel));
    self->middle = sr_add(self->origin, sr_vec_div(sr_scale(sr_box_last(self->fine.all), 0.5f), self->per_voxel));
    self->up = state->gas->up;
}

static void fill(sr_volume *self, const sr_shot *shot, const sr_gas_moment *moment, sr_pool *pool)
{
    const sr_gas_state *state = moment->state;
    self->optics = sr_gas_optics_of(moment, shot->seconds, shot->scene->linear);
    self->medium.weight = 1 - moment->faded;
    self->fluid = state->fluid;
    self->steps_a_second = moment->pace / state->step_seconds;
    place(self, state);
    sr_tile_set_update(&self->filled, state->fluid->filled.used, drop, self);
    sr_fluid_resample(state->fluid, moment->share, shot->shutter * moment->pace / state->step_seconds, self->matter,
                      self->tint, pool);
    self->medium.bounds = sr_box_grown(sr_box_scaled(self->filled.bounds, self->detail, self->coarseness), 1);
    sr_tile_set_for(&self->filled, pool, summarise, self);
    find_clearance(self);
    sr_indirect_gather(&self->indirect, &self->medium, self->shine, self->up, pool);
    find_fires(self, state->grid.shape.seed);
}

/* Brings to the front of those not in use one that has this gas's shape. */
static sr_volume *volume_for(sr_volumes *volumes, const sr_gas_state *state)
{
    size_t found = volumes->count;
    while (found < volumes->all.count && volumes->all.items[found]->gas != state->gas)
        found++;
    if (found == volumes->all.count)
        SR_PUSH(volumes->all, new_volume(state));
    sr_volume *volume = volumes->all.items[found];
    volumes->all.items[found] = volumes->all.items[volumes->count];
    return volumes->all.items[volumes->count++] = volume;
}

static float distance_of(const sr_volume *volume, const sr_view *view)
{
    return sr_dot(sr_sub(volume->middle, view->eye), view->axes.z);
}

void sr_volumes_take(sr_volumes *volumes, const sr_shot *shot, const sr_gas_moment *gases, size_t count, sr_pool *pool)
{
    volumes->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(gases[i].state->instance->scale > 0))
            continue;
        sr_volume *volume = volume_for(volumes, gases[i].state), **items = volumes->all.items;
        fill(volume, shot, &gases[i], pool);
        for (size_t at = volumes->count - 1;
             at > 0 && distance_of(items[at - 1], &shot->view) < distance_of(volume, &shot->view); at--) {
            items[at] = items[at - 1];
            items[at - 1] = volume;
        }
    }
    while (volumes->all.count > volumes->count)
        free_volume(volumes->all.items[--volumes->all.count]);
}

sr_clusters sr_volumes_fires(const sr_volumes *volumes)
{
    sr_clusters fires = {0};
    for (size_t i = 0; i < volumes->count; i++)
        for (int k = 0; k < volumes->all.items[i]->fire_count; k++)
            SR_PUSH(fires, volumes->all.items[i]->fires[k]);
    return fires;
}

sr_rect sr_volume_bounds(const sr_volume *volume, const sr_shot *shot, int level)
{
    const sr_rect all = sr_level_rect(shot->grid, level);
    const sr_vec low = sr_box_first(volume->medium.bounds), high = sr_box_last(volume->medium.bounds);
    sr_rect rect = {0};
    for (int i = 0; i < 8; i++) {
        const sr_vec corner = {(i & 1 ? high : low).x, (i & 2 ? high : low).y, (i & 4 ? high : low).z};
        float magnify = 0;
        const sr_vec seen = sr_project(
            &shot->view, sr_add(volume->medium.origin, sr_vec_div(corner, volume->medium.per_cell)), &magnify);
        if (shot->view.perspective && seen.z <= SR_NEAREST)
            return all;
        const int x = sr_to_int(seen.x) >> level, y = sr_to_int(seen.y) >> level;
        rect = sr_rect_join(rect, (sr_rect){x - 1, y - 1, x + 2, y + 2});
    }
    return sr_rect_meet(rect, all);
}
