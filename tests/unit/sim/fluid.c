/* The solver on flows whose answer is known. Lengths are in cells, and times in steps. */
#include "sim/gas/fluid.h"
#include "base/hash.h"
#include "sim/gas/stages.h"

#include <criterion/criterion.h>

enum { WALL = 4, SIDE = 32 };

static sr_fluid *fluid;
static uint8_t *solids;

static void free_fluid(void)
{
    sr_fluid_free(&fluid);
}

TestSuite(fluid, .fini = free_fluid);

#define EACH_CELL(box, x, y, z) \
    SR_EACH_ROW (box, y, z)     \
        for (int(x) = (box).low[0]; (x) < (box).high[0]; (x)++)

static int at(int x, int y, int z)
{
    return sr_lattice_index(&fluid->cells, x, y, z);
}

/* The air is simulated only near matter, so every tile claims to hold some. */
static void step_everywhere(sr_fluid_rules rules)
{
    rules.solids = solids;
    sr_tiles_mark(fluid->occupied, &fluid->moving.lattice, fluid->cells.all);
    sr_fluid_step(fluid, &rules, NULL, 0, NULL);
}

static void open_air(int depth, int detail)
{
    fluid = sr_fluid_new((sr_fluid_shape){{SIDE + 2 * WALL, SIDE + 2 * WALL, (float)depth + 2 * WALL}, detail});
    solids = sr_field_new(fluid->arena, &fluid->cells, 1);
    step_everywhere((sr_fluid_rules){0});
}

static sr_box room(void)
{
    return sr_box_grown(fluid->cells.all, -WALL);
}

static bool holds(sr_box box, int x, int y, int z)
{
    return !sr_box_empty(sr_box_meet(box, (sr_box){{x, y, z}, {x + 1, y + 1, z + 1}}));
}

/* u = sin kx cos ky and v = -cos kx sin ky, with so many vortices a side, between solid walls. */
static void taylor_green(int vortices, double speed)
{
    const double k = M_PI * vortices / SIDE;
    EACH_CELL(fluid->cells.all, x, y, z)
    {
        solids[at(x, y, z)] = !holds(room(), x, y, z);
        fluid->velocity[0][at(x, y, z)] = (float)(speed * sin(k * (x - WALL)) * cos(k * (y - WALL + 0.5)));
        fluid->velocity[1][at(x, y, z)] = (float)(-speed * cos(k * (x - WALL + 0.5)) * sin(k * (y - WALL)));
    }
}

/* The formula has walls that do not drag, which is to say that the flow is mirrored in them. */
static void step_between_slippery_walls(float viscosity)
{
    const sr_box inside = room();
    for (int axis = 0; axis < 3; axis++)
        EACH_CELL(fluid->cells.all, x, y, z)
        {
            int from[3] = {x, y, z};
            float sign = 1;
            for (int i = 0; i < 3; i++) {
                const int across = i == axis, low = inside.low[i], high = inside.high[i];
                if (from[i] >= low && from[i] < high + across)
                    continue;
                from[i] = 2 * (from[i] < low ? low : high) - from[i] - !across;
                sign = across ? -sign : sign;
            }
            fluid->velocity[axis][at(x, y, z)] = sign * fluid->velocity[axis][at(from[0], from[1], from[2])];
        }
    sr_fluid_refresh(fluid, NULL);
    step_everywhere((sr_fluid_rules){.viscosity = viscosity});
}

static double energy(void)
{
    const sr_box inside = room();
    double sum = 0;
    for (int axis = 0; axis < 3; axis++)
        EACH_CELL(inside, x, y, z)
    sum += pow(fluid->velocity[axis][at(x, y, z)], 2);
    return sum;
}

static double energy_left(float viscosity, int steps)
{
    open_air(8, 1);
    taylor_green(2, 0.3);
    const double before = energy();
    for (int i = 0; i < steps; i++)
        step_between_slippery_walls(viscosity);
    return energy() / before;
}

Test(fluid, taylor_green_vortices_lose_energy_as_the_formula_says)
{
    const double k = 2 * M_PI / SIDE, left = energy_left(0.1f, 60);
    cr_expect_float_eq(left / exp(-4 * 0.1 * k * k * 60), 1, 0.05, "%g is left", left);
}

Test(fluid, without_viscosity_they_keep_their_energy)
{
    const double left = energy_left(0, 60);
    cr_expect(left > 0.9 && left <= 1, "%g is left", left);
}

/* The root of the summed squares, away from the open air. */
static double divergence_beyond_expansion(void)
{
    const sr_box inside = sr_box_grown(fluid->cells.all, -1);
    double sum = 0;
    EACH_CELL(inside, x, y, z)
    {
        const int cell = at(x, y, z);
        double outflow = -fluid->expansion[cell];
        for (int axis = 0; axis < 3; axis++)
            outflow += fluid->velocity[axis][cell + fluid->cells.step[axis]] - fluid->velocity[axis][cell];
        sum += solids[cell] ? 0 : outflow * outflow;
    }
    return sqrt(sum);
}

static void expect_projection_to_remove_divergence(void)
{
    const double before = divergence_beyond_expansion();
    sr_fluid_project(&(sr_fluid_step_job){fluid, &(sr_fluid_rules){.solids = solids}});
    const double after = divergence_beyond_expansion();
    cr_expect_lt(after, 0.015 * before, "from %g to %g", before, after);
}

Test(fluid, projection_leaves_no_divergence_and_no_flow_into_a_solid)
{
    const sr_box block = {{11, 14, 9}, {22, 19, 30}};
    open_air(SIDE, 1);
    const sr_box inside = room();
    EACH_CELL(inside, x, y, z)
    {
        solids[at(x, y, z)] = holds(block, x, y, z);
        for (int axis = 0; axis < 3; axis++)
            fluid->velocity[axis][at(x, y, z)] =
                (float)(sin(0.2 * x + axis) * cos(0.13 * y * axis + 0.1 * z) +
                        0.1 * sr_hash((uint32_t)at(x, y, z), (uint32_t)axis) / UINT32_MAX);
    }
    expect_projection_to_remove_divergence();
    for (int axis = 0; axis < 3; axis++)
        EACH_CELL(block, x, y, z)
        {
            const float *face = &fluid->velocity[axis][at(x, y, z)];
            cr_assert(face[0] == 0 && face[fluid->cells.step[axis]] == 0);
        }
}

Test(fluid, what_expands_drives_the_air_out_as_a_point_source_does)
{
    const sr_box source = {{18, 18, 18}, {22, 22, 22}};
    open_air(SIDE, 1);
    EACH_CELL(source, x, y, z)
    fluid->expansion[at(x, y, z)] = 1;
    expect_projection_to_remove_divergence();
    const double squared = 7 * 7 + 0.5, speed = 64 / (4 * M_PI * squared) * 7 / sqrt(squared);
    cr_expect_float_eq(fluid->velocity[0][at(27, 20, 20)] / speed, 1, 0.05);
    cr_expect_float_eq(fluid->velocity[1][at(20, 13, 20)] / speed, -1, 0.05);
}

/* The amount of smoke, and the x of its middle in cells of motion. */
static double smoke(double *middle)
{
    double sum = 0, moment = 0;
    EACH_CELL(fluid->fine.all, x, y, z)
    {
        const double own = fluid->matter[1][sr_lattice_index(&fluid->fine, x, y, z)][SR_SMOKE];
        sum += own;
        moment += own * (x + 0.5) / fluid->shape.detail;
    }
    *middle = moment / sum;
    return sum;
}

Test(fluid, a_closed_swirl_keeps_its_smoke)
{
    open_air(16, 2);
    sr_fluid_step(fluid, &(sr_fluid_rules){.solids = solids},
                  &(sr_deposit){.matter = {0, 0, 0, 1}, .place = {25, 20, 12}, .radius = 7}, 1, NULL);
    taylor_green(1, 0.6);
    double middle = 0, leftmost = INFINITY;
    const double before = smoke(&middle);
    for (int i = 0; i < 130; i++) {
        step_between_slippery_walls(0);
        const double left = smoke(&middle) / before;
        cr_assert_float_eq(left, 1, 0.02, "%g after %d steps", left, i + 1);
        leftmost = fmin(leftmost, middle);
    }
    cr_expect(leftmost < 17 && middle > 23, "it must go right round, but reached %g and ends at %g", leftmost, middle);
}
