/* What is worked out on the grid of motion before matter is moved: where it can arrive, and what it meets there. */
#include "sim/gas/stages.h"

/* In cells: the thickness of a sooty cloud's skin. */
enum { SKIN = 2 };

/* Expansion stirs as so many times as much vorticity does. */
#define SWELLING 2.0f

SR_RUN_KERNEL(mark_reach)
{
    const sr_fluid *self = ((const sr_fluid_step_job *)context)->fluid;
    const int width = sr_box_width(run);
    float least[3][SR_LONGEST_RUN], most[3][SR_LONGEST_RUN], fastest = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < SR_LONGEST_RUN; i++)
            least[axis][i] = INFINITY, most[axis][i] = -INFINITY;
        SR_EACH_ROW (run, y, z) {
            const float *travel = self->travel[axis] + sr_lattice_index(&self->cells, run.low[0], y, z);
            for (int i = 0; i < width; i++) {
                least[axis][i] = sr_min(travel[i], least[axis][i]);
                most[axis][i] = sr_max(travel[i], most[axis][i]);
            }
        }
    }
    for (int first = 0; first < width; first += SR_GAS_TILE) {
        const int low[3] = {run.low[0] + first, run.low[1], run.low[2]};
        const int tile =
            sr_lattice_index(&self->moving.lattice, low[0] / SR_GAS_TILE, low[1] / SR_GAS_TILE, low[2] / SR_GAS_TILE);
        sr_box source;
        for (int axis = 0; axis < 3; axis++) {
            const float *a = least[axis] + first, *b = most[axis] + first, wind = sr_component(self->wind, axis);
            const float back = sr_min(sr_min(a[0], a[1]), sr_min(a[2], a[3])) + wind,
                        forth = sr_max(sr_max(b[0], b[1]), sr_max(b[2], b[3])) + wind;
            source.low[axis] = low[axis] + sr_to_int(sr_floor(-forth - 0.5f));
            source.high[axis] = low[axis] + SR_GAS_TILE - sr_to_int(sr_floor(back - 0.5f));
            fastest = sr_max(fastest, self->occupied[tile] ? sr_max(forth, -back) : 0);
        }
        self->marks[tile] = self->occupied[tile] || sr_tiles_any(self->occupied, &self->moving.lattice, source);
    }
    self->poisson->sums.items[index] = fastest;
}

void sr_fluid_mark_reach(const sr_fluid_step_job *job)
{
    sr_fluid *self = job->fluid;
    sr_field_clear(self->marks, &self->moving.lattice, 1, self->moving.lattice.all);
    sr_tile_set_for(&self->moving, job->pool, mark_reach, job);
    self->fastest = 0;
    for (size_t i = 0; i < self->moving.runs.count; i++)
        self->fastest = sr_max(self->fastest, self->poisson->sums.items[i]);
}

/* Only the skin of a sooty cloud can radiate, so it turns black while the inside stays bright. */
SR_RUN_KERNEL(survey)
{
    (void)index;
    const sr_fluid self = *((const sr_fluid_step_job *)context)->fluid;
    const int width = sr_box_width(run), up = SKIN * self.cells.step[1], back = SKIN * self.cells.step[2];
    sr_lattice_points points;
    SR_EACH_ROW (run, y, z) {
        const int row = sr_lattice_index(&self.cells, run.low[0], y, z);
        const float *travel[3] = {self.travel[0] + row, self.travel[1] + row, self.travel[2] + row};
        SR_INDEPENDENT
        for (int i = 0; i < width; i++) {
            const sr_vec middle = {(float)(run.low[0] + i) + 0.5f, (float)y + 0.5f, (float)z + 0.5f};
            sr_lattice_points_set(&points, i, &self.cells, sr_sub(middle, sr_add(SR_LANE(travel, i), self.wind)));
            self.stirring[row + i] = self.vorticity[row + i] + SWELLING * fabsf(self.expansion[row + i]) +
                                     sqrtf(fabsf(self.lift[row + i])) * self.thickness[row + i];
        }
        for (int i = 0; i < width; i++) {
            const float *cell = self.thickness + points.index[i];
            const float mean = ((cell[-SKIN] + cell[SKIN]) + (cell[-up] + cell[up]) + (cell[-back] + cell[back])) / 6;
            self.shelter[row + i] = mean * mean * mean;
        }
    }
}

void sr_fluid_survey(const sr_fluid_step_job *job)
{
    sr_tile_set_for(&job->fluid->filled, job->pool, survey, job);
}
