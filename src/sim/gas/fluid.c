#include "sim/gas/fluid.h"

#include "base/hash64.h"
#include "sim/gas/eddies.h"
#include "sim/gas/stages.h"

#include <stdlib.h>

/* The air is simulated this far around the matter, and further if it could cross most of that in a step. */
enum { MARGIN = 2 * SR_GAS_TILE, WIDEST_MARGIN = 4 * SR_GAS_TILE };

/* The second includes the copy that drawing takes. */
enum { BYTES_A_CELL = 28 * sizeof(float), BYTES_A_FINE_CELL = 3 * sizeof(sr_float4) };

static int rounded_up(float cells, int multiple)
{
    return ((int)(cells + 0.99f) + multiple - 1) / multiple * multiple;
}

sr_lattice sr_fluid_lattice(sr_fluid_shape shape)
{
    return sr_lattice_of(rounded_up(shape.size.x, SR_RUN_STEP), rounded_up(shape.size.y, SR_GAS_TILE),
                         rounded_up(shape.size.z, SR_GAS_TILE));
}

static double bytes_for(sr_fluid_shape shape, double moving, double filled)
{
    return moving * BYTES_A_CELL +
           filled * shape.detail * shape.detail * shape.detail * BYTES_A_FINE_CELL * (1 + shape.tinted);
}

double sr_fluid_most_bytes(sr_fluid_shape shape)
{
    const sr_box all = sr_fluid_lattice(shape).all;
    const double cells = (double)all.high[0] * all.high[1] * all.high[2];
    return bytes_for(shape, cells, cells);
}

size_t sr_fluid_bytes(const sr_fluid *fluid)
{
    return (size_t)bytes_for(fluid->shape, (double)fluid->moving.cells, (double)fluid->filled.cells);
}

static float *new_numbers(sr_fluid *self)
{
    return sr_field_new(self->arena, &self->cells, sizeof(float));
}

sr_fluid *sr_fluid_new(sr_fluid_shape shape)
{
    sr_arena *arena = sr_arena_new();
    sr_fluid *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sr_fluid){shape, arena, sr_fluid_lattice(shape)};
    const sr_box fine = sr_box_scaled(self->cells.all, shape.detail, 1);
    self->fine = sr_lattice_of(fine.high[0], fine.high[1], fine.high[2]);
    self->moving = sr_tile_set_new(arena, &self->cells);
    self->filled = sr_tile_set_new(arena, &self->cells);
    self->occupied = sr_field_new(arena, &self->moving.lattice, 1);
    self->marks = sr_field_new(arena, &self->moving.lattice, 1);
    for (int axis = 0; axis < 3; axis++) {
        self->velocity[axis] = new_numbers(self);
        self->travel[axis] = new_numbers(self);
        self->advected[axis] = new_numbers(self);
        self->scratch[axis] = new_numbers(self);
    }
    self->pressure = new_numbers(self);
    self->lift = new_numbers(self);
    self->expansion = new_numbers(self);
    self->thickness = new_numbers(self);
    self->shelter = new_numbers(self);
    self->stirring = new_numbers(self);
    self->vorticity = new_numbers(self);
    self->flow = sr_field_new(arena, &self->cells, sizeof(sr_float4));
    for (int i = 0; i < 2; i++) {
        self->matter[i] = sr_field_new(arena, &self->fine, sizeof(sr_float4));
        self->tint[i] = shape.tinted ? sr_field_new(arena, &self->fine, sizeof(sr_float4)) : NULL;
    }
    sr_poisson_start(&self->poisson, arena, &self->cells, self->scratch);
    self->eddies = sr_eddies_new(arena);
    return self;
}

void sr_fluid_free(sr_fluid **fluid)
{
    sr_fluid *self = *fluid;
    if (!self)
        return;
    free(self->moving.runs.items);
    free(self->filled.runs.items);
    free(self->poisson.sums.items);
    sr_arena_free(&(sr_arena *){self->arena});
    *fluid = NULL;
}

static void drop_flow(void *context, sr_box cells)
{
    const sr_fluid *self = context;
    for (int axis = 0; axis < 3; axis++) {
        float *const fields[] = {self->velocity[axis], self->travel[axis], self->advected[axis], self->scratch[axis]};
        for (size_t i = 0; i < SR_COUNT(fields); i++)
            sr_field_clear(fields[i], &self->cells, sizeof(float), cells);
    }
    sr_field_clear(self->pressure, &self->cells, sizeof(float), cells);
    sr_field_clear(self->vorticity, &self->cells, sizeof(float), cells);
    sr_field_clear(self->flow, &self->cells, sizeof(sr_float4), cells);
    sr_poisson_drop(&self->poisson, cells);
}

static void drop_matter(void *context, sr_box cells)
{
    const sr_fluid *self = context;
    float *const fields[] = {self->lift, self->expansion, self->thickness, self->shelter, self->stirring};
    for (size_t i = 0; i < SR_COUNT(fields); i++)
        sr_field_clear(fields[i], &self->cells, sizeof(float), cells);
    for (int i = 0; i < 2; i++) {
        sr_field_clear(self->matter[i], &self->fine, sizeof(sr_float4), sr_box_scaled(cells, self->shape.detail, 1));
        sr_field_clear(self->tint[i], &self->fine, sizeof(sr_float4), sr_box_scaled(cells, self->shape.detail, 1));
    }
}

static void surround_matter(sr_fluid *self)
{
    const sr_lattice *tiles = &self->moving.lattice;
    const int margin = sr_min_int(sr_max_int(rounded_up(self->fastest, SR_GAS_TILE), MARGIN), WIDEST_MARGIN);
    sr_field_clear(self->marks, tiles, 1, tiles->all);
    SR_EACH_ROW (tiles->all, y, z) {
        const uint8_t *row = self->occupied + sr_lattice_index(tiles, 0, y, z);
        for (int x = 0, first = 0; x < tiles->all.high[0]; x++)
            if (!row[x])
                first = x + 1;
            else if (!row[x + 1])
                sr_tiles_mark(
                    self->marks, tiles,
                    sr_box_grown(sr_box_scaled((sr_box){{first, y, z}, {x + 1, y + 1, z + 1}}, SR_GAS_TILE, 1),
                                 margin));
    }
    sr_tile_set_update(&self->moving, self->marks, drop_flow, self);
}

static void swap(sr_float4 *pair[2])
{
    sr_float4 *first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
}

void sr_fluid_step(sr_fluid *fluid, const sr_fluid_rules *rules, const sr_deposit *deposits, size_t count,
                   sr_pool *pool)
{
    const sr_fluid_step_job job = {fluid, rules, pool};
    swap(fluid->matter);
    swap(fluid->tint);
    fluid->wind = rules->wind;
    for (size_t i = 0; i < count; i++)
        sr_tiles_mark(fluid->occupied, &fluid->moving.lattice, sr_deposit_cells(&deposits[i]));
    surround_matter(fluid);
    if (fluid->moving.cells) {
        sr_fluid_accelerate(&job);
        sr_fluid_advect_velocity(&job);
        sr_fluid_feed(&job, deposits, count);
        sr_fluid_project(&job);
        sr_fluid_trace(&job);
    }
    sr_fluid_mark_reach(&job);
    sr_tile_set_update(&fluid->filled, fluid->marks, drop_matter, fluid);
    sr_fluid_survey(&job);
    sr_fluid_move_matter(&job);
}

uint64_t sr_fluid_hash(const sr_fluid *fluid)
{
    uint64_t hash = 1;
    for (size_t i = 0; i < fluid->filled.runs.count; i++) {
        const sr_box run = sr_box_scaled(fluid->filled.runs.items[i], fluid->shape.detail, 1);
        hash = sr_fold_bytes(hash, &run, sizeof run);
        for (int field = 0; field < 1 + fluid->shape.tinted; field++)
            SR_EACH_ROW (run, y, z)
                hash = sr_fold_bytes(
                    hash, (field ? fluid->tint : fluid->matter)[1] + sr_lattice_index(&fluid->fine, run.low[0], y, z),
                    (size_t)sr_box_width(run) * sizeof(sr_float4));
    }
    return hash;
}

static void transfer_box(void *field, const sr_lattice *lattice, size_t cell_bytes, sr_box box, sr_archive *archive)
{
    if (!field)
        return;
    SR_EACH_ROW (box, y, z)
        sr_archive_bytes(archive, (char *)field + cell_bytes * (size_t)sr_lattice_index(lattice, box.low[0], y, z),
                         cell_bytes * (size_t)sr_box_width(box));
}

static void transfer_tiles(sr_fluid *self, sr_tile_set *set, sr_archive *archive)
{
    sr_field_copy(self->marks, set->used, &set->lattice, 1, set->lattice.all);
    transfer_box(self->marks, &set->lattice, 1, set->lattice.all, archive);
    sr_tile_set_update(set, self->marks, drop_matter, self);
}

void sr_fluid_transfer(sr_fluid *fluid, sr_archive *archive)
{
    sr_archive_bytes(archive, &fluid->fastest, sizeof fluid->fastest);
    sr_archive_bytes(archive, &fluid->wind, sizeof fluid->wind);
    transfer_box(fluid->occupied, &fluid->moving.lattice, 1, fluid->moving.lattice.all, archive);
    transfer_tiles(fluid, &fluid->moving, archive);
    transfer_tiles(fluid, &fluid->filled, archive);
    float *const flow[] = {fluid->velocity[0], fluid->velocity[1], fluid->velocity[2], fluid->pressure};
    for (size_t i = 0; i < fluid->moving.runs.count; i++)
        for (size_t k = 0; k < SR_COUNT(flow); k++)
            transfer_box(flow[k], &fluid->cells, sizeof(float), fluid->moving.runs.items[i], archive);
    for (size_t i = 0; i < fluid->filled.runs.count; i++) {
        const sr_box run = fluid->filled.runs.items[i], fine = sr_box_scaled(run, fluid->shape.detail, 1);
        transfer_box(fluid->lift, &fluid->cells, sizeof(float), run, archive);
        transfer_box(fluid->expansion, &fluid->cells, sizeof(float), run, archive);
        transfer_box(fluid->thickness, &fluid->cells, sizeof(float), run, archive);
        transfer_box(fluid->matter[1], &fluid->fine, sizeof(sr_float4), fine, archive);
        transfer_box(fluid->tint[1], &fluid->fine, sizeof(sr_float4), fine, archive);
    }
}

void sr_fluid_refresh(sr_fluid *fluid, sr_pool *pool)
{
    sr_fluid_trace(&(sr_fluid_step_job){fluid, NULL, pool});
}
