/* Takes a fluid through the stages of a step, and keeps its sets of tiles, also across a checkpoint. */
#include "sim/gas/stages.h"

/* The air is simulated this far around the matter, and further if it could cross most of that in a step. */
enum { MARGIN = 2 * SR_GAS_TILE, WIDEST_MARGIN = 4 * SR_GAS_TILE };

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
    sr_poisson_drop(self->poisson, cells);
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
    const int margin = sr_min_int(sr_max_int(sr_whole_cells(self->fastest, SR_GAS_TILE), MARGIN), WIDEST_MARGIN);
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
