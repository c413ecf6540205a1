#include "sim/gas/fluid.h"

#include "base/hash64.h"
#include "sim/gas/eddies.h"

#include <stdlib.h>

/* The second includes the copy that drawing takes. */
enum { BYTES_A_CELL = 28 * sizeof(float), BYTES_A_FINE_CELL = 3 * sizeof(sr_float4) };

sr_lattice sr_fluid_lattice(sr_fluid_shape shape)
{
    return sr_lattice_of(sr_whole_cells(shape.size.x, SR_RUN_STEP), sr_whole_cells(shape.size.y, SR_GAS_TILE),
                         sr_whole_cells(shape.size.z, SR_GAS_TILE));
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
    self->poisson = sr_arena_alloc(arena, 1, sizeof *self->poisson);
    sr_poisson_start(self->poisson, arena, &self->cells, self->scratch);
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
    free(self->poisson->sums.items);
    sr_arena_free(&(sr_arena *){self->arena});
    *fluid = NULL;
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
