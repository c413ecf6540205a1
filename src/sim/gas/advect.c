/* Semi-Lagrangian advection of the velocity: the midpoint rule finds where things came from, and a cubic reads what
 * was there. */
#include "sim/gas/stages.h"

_Static_assert(SR_LONGEST_RUN *SR_GAS_TILE <= SR_LATTICE_POINTS, "the rows of a run at one height are read together");

SR_RUN_KERNEL(centre)
{
    (void)index;
    const sr_fluid self = *((const sr_fluid_step_job *)context)->fluid;
    const int up = self.cells.step[1], back = self.cells.step[2], width = sr_box_width(run);
    SR_EACH_ROW (run, y, z) {
        const int row = sr_lattice_index(&self.cells, run.low[0], y, z);
        const float *u = self.velocity[0] + row, *v = self.velocity[1] + row, *w = self.velocity[2] + row;
        float *flow = (float *)(self.flow + row);
        SR_INDEPENDENT
        for (ptrdiff_t i = 0; i < width; i++) {
            flow[4 * i] = (u[i] + u[i + 1]) / 2;
            flow[4 * i + 1] = (v[i] + v[i + up]) / 2;
            flow[4 * i + 2] = (w[i] + w[i + back]) / 2;
            flow[4 * i + 3] = 0;
        }
    }
}

SR_INLINE sr_vec cell_at(sr_box run, int i, int y, int z)
{
    return (sr_vec){(float)(run.low[0] + i), (float)y, (float)(run.low[2] + z)};
}

SR_RUN_KERNEL(trace)
{
    (void)index;
    const sr_fluid self = *((const sr_fluid_step_job *)context)->fluid;
    const int width = sr_box_width(run);
    sr_lattice_points points;
    _Alignas(64) float found[4 * SR_LATTICE_POINTS];
    for (int y = run.low[1]; y < run.high[1]; y++) {
        for (int z = 0; z < SR_GAS_TILE; z++) {
            const float *flow =
                (const float *)(self.flow + sr_lattice_index(&self.cells, run.low[0], y, run.low[2] + z));
            SR_INDEPENDENT
            for (int i = 0; i < width; i++)
                sr_lattice_points_set(
                    &points, z * width + i, &self.cells,
                    sr_madd(cell_at(run, i, y, z), sr_add(sr_padded_vec(flow + 4 * (ptrdiff_t)i), self.wind), -0.5f));
        }
        for (int i = 0; i < SR_GAS_TILE * width; i++)
            ((sr_float4 *)found)[i] = sr_trilinear4(self.flow, &self.cells, sr_lattice_points_get(&points, i));
        for (int z = 0; z < SR_GAS_TILE; z++) {
            const int row = sr_lattice_index(&self.cells, run.low[0], y, run.low[2] + z);
            float *travel[3] = {self.travel[0] + row, self.travel[1] + row, self.travel[2] + row};
            const float *own = found + 4 * (ptrdiff_t)z * width;
            SR_INDEPENDENT
            for (ptrdiff_t i = 0; i < width; i++)
                SR_SET_LANE(travel, i, sr_padded_vec(own + 4 * i));
        }
    }
}

void sr_fluid_trace(const sr_fluid_step_job *job)
{
    sr_tile_set_for(&job->fluid->moving, job->pool, centre, job);
    sr_tile_set_for(&job->fluid->moving, job->pool, trace, job);
}

SR_INLINE void advect_faces(const sr_fluid *self, sr_box run, int y, int axis)
{
    const int width = sr_box_width(run), count = SR_GAS_TILE * width, step = self->cells.step[axis];
    const ptrdiff_t up = self->cells.step[1], back = self->cells.step[2];
    sr_lattice_points points;
    sr_cubic_weights3 weights;
    _Alignas(64) float rows[4 * SR_LATTICE_POINTS];
    for (int z = 0; z < SR_GAS_TILE; z++) {
        const int row = sr_lattice_index(&self->cells, run.low[0], y, run.low[2] + z);
        const float *travel[3] = {self->travel[0] + row, self->travel[1] + row, self->travel[2] + row};
        SR_INDEPENDENT
        for (int i = 0; i < width; i++)
            sr_lattice_points_set(&points, z * width + i, &self->cells,
                                  sr_madd(sr_sub(cell_at(run, i, y, z), self->wind),
                                          sr_add(SR_LANE(travel, i), SR_LANE(travel, i - step)), -0.5f));
    }
    sr_weigh_cubic(&weights, &points, count);
    const float *from = self->advected[axis] - 1;
    for (int i = 0; i < count; i++)
        ((sr_float4 *)rows)[i] = SR_BLEND_ROWS(sr_float4, from + points.index[i], up, back, &weights, i);
    for (int z = 0; z < SR_GAS_TILE; z++) {
        float *to = self->velocity[axis] + sr_lattice_index(&self->cells, run.low[0], y, run.low[2] + z);
        const ptrdiff_t first = (ptrdiff_t)z * width;
        SR_INDEPENDENT
        for (ptrdiff_t i = first; i < first + width; i++)
            to[i - first] =
                SR_BLEND_FOUR(rows[4 * i], rows[4 * i + 1], rows[4 * i + 2], rows[4 * i + 3], &weights, 0, i);
    }
}

SR_RUN_KERNEL(advect)
{
    (void)index;
    const sr_fluid self = *((const sr_fluid_step_job *)context)->fluid;
    for (int axis = 0; axis < 3; axis++)
        for (int y = run.low[1]; y < run.high[1]; y++)
            advect_faces(&self, run, y, axis);
}

void sr_fluid_advect_velocity(const sr_fluid_step_job *job)
{
    sr_tile_set_for(&job->fluid->moving, job->pool, advect, job);
}
