/* Wherever a line through the middles of a row of cells crosses a triangle, that cell is solid. So nothing leaks
 * through a surface, however thin. The crossings along y also tell what lies inside. */
#include "sim/gas/solids.h"

/* Lines pass a hair off the middles, so that they miss the edges of a mesh that is aligned with the grid. */
#define ACROSS 0.50013
#define ALONG 0.49971

typedef struct {
    double at[3];
} vertex;

static void cross_triangle(const sr_solids *self, const vertex corners[3], int axis, uint8_t number, uint8_t *field,
                           bool closed)
{
    const int u = (axis + 1) % 3, v = (axis + 2) % 3, *size = self->lattice.all.high;
    const double *a = corners[0].at, *b = corners[1].at, *c = corners[2].at;
    const double area = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
    if (!(fabs(area) > 1e-12))
        return;
    const int first_u = (int)fmin(fmax(fmin(fmin(a[u], b[u]), c[u]), 0), size[u]),
              first_v = (int)fmin(fmax(fmin(fmin(a[v], b[v]), c[v]), 0), size[v]);
    const double past_u = fmin(fmax(fmax(a[u], b[u]), c[u]), size[u]),
                 past_v = fmin(fmax(fmax(a[v], b[v]), c[v]), size[v]);
    for (int j = first_v; j < past_v; j++)
        for (int i = first_u; i < past_u; i++) {
            const double du = i + ACROSS - a[u], dv = j + ALONG - a[v];
            const double s = (du * (c[v] - a[v]) - dv * (c[u] - a[u])) / area,
                         t = (dv * (b[u] - a[u]) - du * (b[v] - a[v])) / area;
            if (s < 0 || t < 0 || s + t > 1)
                continue;
            /* A surface that lies on a face takes the cell behind it. */
            const double depth = a[axis] + s * (b[axis] - a[axis]) + t * (c[axis] - a[axis]) - copysign(1e-3, area);
            const int cell = (int)floor(fmin(fmax(depth, -2), size[axis] + 1)),
                      line = i * self->lattice.step[u] + j * self->lattice.step[v];
            if (cell >= -1 && cell <= size[axis])
                field[line + cell * self->lattice.step[axis]] = number;
            if (closed && axis == 1 && cell >= 0)
                self->crossings[line + sr_min_int(cell, size[axis]) * self->lattice.step[axis]] += area > 0 ? 1 : -1;
        }
}

static void fill_inside(const sr_solids *self, sr_box box, uint8_t number, uint8_t *field)
{
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int x = box.low[0]; x < box.high[0]; x++)
            for (int y = box.high[1] - 1, winding = 0; y >= box.low[1]; y--) {
                const int at = sr_lattice_index(&self->lattice, x, y, z);
                winding += self->crossings[at];
                self->crossings[at] = 0;
                field[at] = winding ? number : field[at];
            }
}

/* Returns the cells that it may have changed. */
static sr_box add_obstacle(const sr_solids *self, size_t index, int32_t tick, uint8_t *field)
{
    const sr_gas_obstacle *source = &self->gas->obstacles[index];
    const sr_obstacle *obstacle = &self->obstacles[index];
    self->obstacles[index] = sr_obstacle_place(
        source->object, NULL,
        &(sr_source){.instance = self->instance, .tick_rate = (float)self->instance->effect->tick_rate}, tick);
    sr_box box = {0};
    for (size_t t = 0; obstacle->present && t < source->mesh->triangle_count; t++) {
        vertex corners[3];
        for (int i = 0; i < 3; i++) {
            const sr_vec own = sr_vec_of(source->mesh->vertices[source->mesh->triangles[t][i]].position);
            const sr_vec place =
                sr_scale(sr_sub(sr_pose_apply(&obstacle->pose, own), self->grid.corner), 1 / self->grid.cell);
            corners[i] = (vertex){{place.x, place.y, place.z}};
            box = sr_box_join(box, sr_box_between(place, place));
        }
        for (int axis = 0; axis < 3; axis++)
            cross_triangle(self, corners, axis, (uint8_t)(index + 1), field, !source->object->sheet);
    }
    /* What lies above the grid leaves its crossings on top of it. */
    box.low[1] = sr_min_int(box.low[1], self->lattice.all.high[1]);
    box = sr_box_meet(sr_box_grown(box, 1), sr_box_grown(self->lattice.all, 1));
    if (!source->object->sheet)
        fill_inside(self, box, (uint8_t)(index + 1), field);
    return box;
}

static bool has_ground(const sr_solids *self, int x, int z)
{
    const int height = self->lattice.all.high[1];
    for (int i = -1; i < height / 2; i++)
        if (self->fixed[sr_lattice_index(&self->lattice, x, self->gas->up > 0 ? i : height - 1 - i, z)])
            return true;
    return false;
}

void sr_solids_start(sr_solids *solids, sr_arena *arena, const sr_gas *gas, const sr_effect_instance *instance,
                     sr_gas_grid grid)
{
    const sr_lattice lattice = sr_fluid_lattice(grid.shape);
    *solids = (sr_solids){gas,
                          instance,
                          grid,
                          lattice,
                          sr_field_new(arena, &lattice, 1),
                          sr_field_new(arena, &lattice, 1),
                          sr_field_new(arena, &lattice, 1),
                          sr_arena_alloc(arena, gas->obstacle_count, sizeof(sr_obstacle))};
    for (size_t i = 0; i < gas->obstacle_count; i++)
        if (gas->obstacles[i].object->moves)
            solids->moving = true;
        else
            solids->moved = sr_box_join(solids->moved, add_obstacle(solids, i, 0, solids->fixed));
    const int x = lattice.all.high[0] / 4, z = lattice.all.high[2] / 4;
    solids->floored = has_ground(solids, x, z) && has_ground(solids, 3 * x, z) && has_ground(solids, x, 3 * z) &&
                      has_ground(solids, 3 * x, 3 * z);
}

void sr_solids_move(sr_solids *solids, int32_t tick)
{
    sr_field_copy(solids->field, solids->fixed, &solids->lattice, 1, solids->moved);
    solids->moved = (sr_box){0};
    for (size_t i = 0; solids->moving && i < solids->gas->obstacle_count; i++)
        if (solids->gas->obstacles[i].object->moves)
            solids->moved = sr_box_join(solids->moved, add_obstacle(solids, i, tick, solids->field));
}
