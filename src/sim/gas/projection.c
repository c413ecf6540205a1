/* Makes the flow incompressible. */
#include "sim/gas/stages.h"

/* In cells a step. Nothing that can be seen is faster, and holding to it keeps every number finite. */
#define TOP_SPEED 24.0f

SR_INLINE bool is_moving(const sr_fluid *self, int x, int y, int z)
{
    return self->moving
        .used[sr_lattice_index(&self->moving.lattice, x / SR_GAS_TILE, y / SR_GAS_TILE, z / SR_GAS_TILE)];
}

static void follow_obstacles(const sr_fluid_step_job *job, sr_box run, int axis)
{
    const sr_fluid *self = job->fluid;
    const sr_fluid_rules *rules = job->rules;
    SR_EACH_ROW (run, y, z)
        for (int x = run.low[0], at = sr_lattice_index(&self->cells, x, y, z); x < run.high[0]; x++, at++) {
            const int obstacle = sr_max_int(rules->solids[at], rules->solids[at - self->cells.step[axis]]);
            const sr_vec face = {(float)x + (axis != 0) * 0.5f, (float)y + (axis != 1) * 0.5f,
                                 (float)z + (axis != 2) * 0.5f};
            if (obstacle)
                self->velocity[axis][at] += sr_component(rules->solid_velocity(rules->context, obstacle, face), axis);
        }
}

/* A cell whose upper faces belong to no tile counts as open air. */
SR_RUN_KERNEL(set_boundaries)
{
    (void)index;
    const sr_fluid_step_job *job = context;
    const sr_fluid self = *job->fluid;
    const int width = sr_box_width(run);
    uint8_t above[SR_LONGEST_RUN], behind[SR_LONGEST_RUN];
    for (int i = 0; i < width; i++) {
        above[i] = is_moving(&self, run.low[0] + i, run.high[1], run.low[2]);
        behind[i] = is_moving(&self, run.low[0] + i, run.low[1], run.high[2]);
    }
    const int inner = width - !is_moving(&self, run.high[0], run.low[1], run.low[2]);
    SR_EACH_ROW (run, y, z) {
        const int row = sr_lattice_index(&self.cells, run.low[0], y, z);
        const int below_top = y + 1 < run.high[1], before_back = z + 1 < run.high[2];
        const uint8_t *solids = job->rules->solids + row;
        uint8_t *restrict kinds = self.poisson->levels[0].kinds + row;
        for (int i = 0; i < width; i++)
            kinds[i] = (uint8_t)sr_select_int(solids[i] != 0, SR_SOLID,
                                              (i < inner) & (below_top | above[i]) & (before_back | behind[i]));
        for (int axis = 0; axis < 3; axis++) {
            float *restrict velocity = self.velocity[axis] + row;
            const float still = -sr_component(self.wind, axis);
            const uint8_t *before = solids - self.cells.step[axis];
            for (int i = 0; i < width; i++)
                velocity[i] = sr_select((solids[i] | before[i]) != 0, still, velocity[i]);
        }
    }
    for (int axis = 0; job->rules->solid_velocity && axis < 3; axis++)
        follow_obstacles(job, run, axis);
}

SR_RUN_KERNEL(find_divergence)
{
    (void)index;
    const sr_fluid self = *((const sr_fluid_step_job *)context)->fluid;
    const int up = self.cells.step[1], back = self.cells.step[2], width = sr_box_width(run);
    SR_EACH_ROW (run, y, z) {
        const int row = sr_lattice_index(&self.cells, run.low[0], y, z);
        const float *u = self.velocity[0] + row, *v = self.velocity[1] + row, *w = self.velocity[2] + row,
                    *expansion = self.expansion + row;
        float *residual = self.poisson->levels[0].residual + row;
        SR_INDEPENDENT
        for (int i = 0; i < width; i++)
            residual[i] = expansion[i] - ((u[i + 1] - u[i]) + (v[i + up] - v[i]) + (w[i + back] - w[i]));
    }
}

SR_RUN_KERNEL(subtract_gradient)
{
    (void)index;
    const sr_fluid_step_job *job = context;
    const sr_fluid self = *job->fluid;
    const int width = sr_box_width(run);
    for (int axis = 0; axis < 3; axis++)
        SR_EACH_ROW (run, y, z) {
            const int row = sr_lattice_index(&self.cells, run.low[0], y, z), step = self.cells.step[axis];
            const float *pressure = self.pressure + row;
            const uint8_t *solids = job->rules->solids + row;
            float *velocity = self.velocity[axis] + row;
            SR_INDEPENDENT
            for (int i = 0; i < width; i++)
                velocity[i] = sr_clamp(
                    velocity[i] - sr_select((solids[i] | solids[i - step]) != 0, 0, pressure[i] - pressure[i - step]),
                    -TOP_SPEED, TOP_SPEED);
        }
}

void sr_fluid_project(const sr_fluid_step_job *job)
{
    sr_fluid *self = job->fluid;
    sr_tile_set_for(&self->moving, job->pool, set_boundaries, job);
    sr_tile_set_for(&self->moving, job->pool, find_divergence, job);
    sr_poisson_solve(self->poisson, &self->moving, self->pressure, job->pool);
    sr_tile_set_for(&self->moving, job->pool, subtract_gradient, job);
}
