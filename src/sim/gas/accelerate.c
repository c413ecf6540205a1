/* The forces on a fluid. They are found at the middles of cells, and each face takes the mean of its two. */
#include "sim/gas/eddies.h"
#include "sim/gas/stages.h"

/* Advecting and then projecting loses energy at every step. Most of that is kept if the last step's pressure is
 * applied again before advecting (Zehnder 2018). All of it would ring. */
#define REFLECTION 0.7f

/* Past this, a step of viscosity is unstable. */
#define MOST_VISCOSITY (1.0f / 8)

/* Disturbance goes with the square of the vorticity, so that it dies away as the flow does, and with so many times
 * the expansion and the lift of thick smoke, whose caps would otherwise stay smooth. It is held to the last. */
#define SWELLING 3.0f
#define OVERTURNING 6.0f
#define MOST_AGITATION 1.0f

/* The slope along `across` of the velocity that runs along `own`. */
SR_INLINE float shear(const float *face, int own, int across)
{
    return ((face[across] + face[across + own]) - (face[-across] + face[own - across])) / 4;
}

/* Leaves the curl in `advected`. */
SR_RUN_KERNEL(find_vorticity)
{
    (void)index;
    const sr_fluid self = *((const sr_fluid_step_job *)context)->fluid;
    const int up = self.cells.step[1], back = self.cells.step[2], width = sr_box_width(run);
    SR_EACH_ROW (run, y, z) {
        const int row = sr_lattice_index(&self.cells, run.low[0], y, z);
        const float *u = self.velocity[0] + row, *v = self.velocity[1] + row, *w = self.velocity[2] + row;
        float *curl[3] = {self.advected[0] + row, self.advected[1] + row, self.advected[2] + row},
              *strength = self.vorticity + row;
        SR_INDEPENDENT
        for (int i = 0; i < width; i++) {
            const sr_vec own = {shear(w + i, back, up) - shear(v + i, up, back),
                                shear(u + i, 1, back) - shear(w + i, back, 1),
                                shear(v + i, up, 1) - shear(u + i, 1, up)};
            SR_SET_LANE(curl, i, own);
            strength[i] = sr_length(own);
        }
    }
}

SR_INLINE void add_outside_forces(const sr_fluid *self, const sr_fluid_rules *rules, sr_box run, int y)
{
    _Alignas(64) sr_run_lanes place[3], velocity[3], change[3];
    const int width = sr_box_width(run);
    for (int z = 0; z < SR_GAS_TILE; z++) {
        const float *flow = (const float *)(self->flow + sr_lattice_index(&self->cells, run.low[0], y, run.low[2] + z));
        for (int i = 0; i < width; i++) {
            SR_SET_LANE(place, z * width + i,
                        (sr_vec){(float)(run.low[0] + i) + 0.5f, (float)y + 0.5f, (float)(run.low[2] + z) + 0.5f});
            SR_SET_LANE(velocity, z * width + i, sr_padded_vec(flow + 4 * (ptrdiff_t)i));
        }
    }
    rules->force(rules->context, SR_GAS_TILE * width, (const sr_run_lanes *)place, (const sr_run_lanes *)velocity,
                 change);
    for (int axis = 0; axis < 3; axis++)
        for (int z = 0; z < SR_GAS_TILE; z++) {
            float *restrict force = self->scratch[axis] + sr_lattice_index(&self->cells, run.low[0], y, run.low[2] + z);
            for (int i = 0; i < width; i++)
                force[i] += change[axis][z * width + i];
        }
}

/* Vorticity confinement (Fedkiw 2001) gives back the small swirls that the grid smooths away. It keeps off the rim of
 * the tiles, whose still air beyond would pass for a vortex sheet. */
SR_RUN_KERNEL(find_forces)
{
    (void)index;
    const sr_fluid_step_job *job = context;
    const sr_fluid self = *job->fluid;
    const int up = self.cells.step[1], back = self.cells.step[2], width = sr_box_width(run);
    const sr_fluid_rules rules = *job->rules;
    _Alignas(64) float filled[SR_LONGEST_RUN];
    _Alignas(64) sr_fine_row noise[3];
    for (int i = 0; i < width; i++)
        filled[i] = (float)self.filled.used[sr_lattice_index(&self.filled.lattice, (run.low[0] + i) / SR_GAS_TILE,
                                                             run.low[1] / SR_GAS_TILE, run.low[2] / SR_GAS_TILE)];
    SR_EACH_ROW (run, y, z) {
        const int row = sr_lattice_index(&self.cells, run.low[0], y, z);
        const float *strength = self.vorticity + row, *lift = self.lift + row, *expansion = self.expansion + row,
                    *thickness = self.thickness + row,
                    *curl[3] = {self.advected[0] + row, self.advected[1] + row, self.advected[2] + row};
        float *force[3] = {self.scratch[0] + row, self.scratch[1] + row, self.scratch[2] + row};
        sr_eddies_row(self.eddies, ~self.shape.seed, rules.eddy_phase, run.low[0], y, z, width, noise);
        SR_INDEPENDENT
        for (int i = 0; i < width; i++) {
            const sr_vec slope = {strength[i + 1] - strength[i - 1], strength[i + up] - strength[i - up],
                                  strength[i + back] - strength[i - back]};
            const float gain = filled[i] * rules.swirl / (sr_length(slope) + 0.1f * strength[i] + 1e-9f),
                        push = filled[i] * rules.disturbance *
                               sr_min(strength[i] * strength[i] + SWELLING * fabsf(expansion[i]) +
                                          OVERTURNING * fabsf(lift[i]) * thickness[i],
                                      MOST_AGITATION);
            SR_SET_LANE(force, i,
                        sr_madd(sr_madd((sr_vec){0, lift[i], 0}, SR_LANE(noise, i), push),
                                sr_cross(slope, SR_LANE(curl, i)), gain));
        }
    }
    for (int y = run.low[1]; job->rules->force && y < run.high[1]; y++)
        add_outside_forces(&self, job->rules, run, y);
}

SR_RUN_KERNEL(apply_forces)
{
    (void)index;
    const sr_fluid_step_job *job = context;
    const sr_fluid self = *job->fluid;
    const int up = self.cells.step[1], back = self.cells.step[2], width = sr_box_width(run);
    const float viscosity = sr_min(job->rules->viscosity, MOST_VISCOSITY);
    const int viscous = viscosity > 0 ? width : 0;
    for (int axis = 0; axis < 3; axis++)
        SR_EACH_ROW (run, y, z) {
            const int row = sr_lattice_index(&self.cells, run.low[0], y, z), step = self.cells.step[axis];
            const float *from = self.velocity[axis] + row, *force = self.scratch[axis] + row,
                        *pressure = self.pressure + row;
            const uint8_t *solids = job->rules->solids + row;
            float *to = self.advected[axis] + row;
            SR_INDEPENDENT
            for (int i = 0; i < width; i++)
                to[i] = from[i] +
                        sr_select((solids[i] | solids[i - step]) != 0, 0,
                                  (force[i] + force[i - step]) / 2 - REFLECTION * (pressure[i] - pressure[i - step]));
            SR_INDEPENDENT
            for (int i = 0; i < viscous; i++)
                to[i] += viscosity * ((from[i - 1] + from[i + 1]) + (from[i - up] + from[i + up]) +
                                      (from[i - back] + from[i + back]) - 6 * from[i]);
        }
}

void sr_fluid_accelerate(const sr_fluid_step_job *job)
{
    sr_tile_set_for(&job->fluid->moving, job->pool, find_vorticity, job);
    sr_tile_set_for(&job->fluid->moving, job->pool, find_forces, job);
    sr_tile_set_for(&job->fluid->moving, job->pool, apply_forces, job);
}
