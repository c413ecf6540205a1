/* One gas as it moves: incompressible flow on a staggered grid, and the matter that it carries on a finer one. It
 * knows nothing of scenes. Lengths are in cells of motion, and times in steps. */
#pragma once

#include "sim/checkpoint.h"
#include "sim/gas/poisson.h"

/* The four numbers in a cell of matter. None passes SR_MOST_MATTER. */
enum { SR_FUEL, SR_HEAT, SR_SOOT, SR_SMOKE, SR_MOST_MATTER = 10, SR_MOST_DETAIL = 4 };

/* Matter fades as if there were this much more of it, and so comes to an end. */
#define SR_FADE_FLOOR 0.01f

typedef struct {
    sr_vec size; /* the grid is a little larger, and this lies in its middle */
    int detail;
    bool tinted; /* its smoke has several colours */
    uint32_t seed;
} sr_fluid_shape;

/* What a particle feeds the gas. */
typedef struct {
    sr_float4 matter;
    sr_vec place, velocity, color;
    float radius, push;
} sr_deposit;

sr_box sr_deposit_cells(const sr_deposit *deposit);

/* A number for each cell of a run's rows, end to end. */
typedef float sr_run_lanes[SR_LONGEST_RUN * SR_GAS_TILE];

/* All that one step obeys. */
typedef struct {
    float buoyancy, weight; /* along y, for each unit of heat and against each of soot and smoke */
    float swirl, disturbance, eddies, viscosity;
    float burn, cooling, soot, expansion, fade;
    float eddy_phase;
    sr_vec wind;
    float floor; /* 1 or -1 if the wall at the bottom or the top of y is solid, so that nothing fades toward it */

    void *context;
    /* If set, adds to `change` what outside forces do to so many cells. */
    void (*force)(void *context, int count, const sr_run_lanes *place, const sr_run_lanes *velocity,
                  sr_run_lanes *change);
    const uint8_t *solids; /* a field that numbers the obstacle in each cell, from 1 */
    sr_vec (*solid_velocity)(void *context, int obstacle, sr_vec place); /* NULL if none moves */
} sr_fluid_rules;

/* Outside its tiles, every field is 0. */
typedef struct {
    sr_fluid_shape shape;
    sr_arena *arena;
    sr_lattice cells, fine;
    sr_tile_set moving, filled; /* where there is flow, and where there may be matter */
    uint8_t *occupied, *marks;  /* by tile: where there is matter; scratch */
    float fastest;              /* along any axis */
    sr_vec wind;                /* of the last step. Every velocity here is measured against it */

    float *velocity[3]; /* through each cell's lower faces */
    float *pressure;
    float *lift, *expansion; /* what a cell's matter asks of the next step */
    float *thickness;        /* of its soot and smoke, from 0 to 1 */
    float *shelter;          /* how far soot surrounds what arrives there, and keeps its heat in */
    float *stirring;         /* the strength of its eddies */
    /* These hold before the last step and after it. A tint is the smoke's colour times its last number. */
    sr_float4 *matter[2], *tint[2];

    /* Worked out from the velocity, for the middle of each cell. */
    sr_float4 *flow;
    float *travel[3]; /* how far what is there has come in a step */
    float *vorticity; /* its strength */

    float *advected[3], *scratch[3];
    sr_poisson *poisson; /* apart, since each kernel copies the rest */
    const float *eddies;
} sr_fluid;

/* Rounded up to a multiple. */
static inline int sr_whole_cells(float cells, int multiple)
{
    return ((int)(cells + 0.99f) + multiple - 1) / multiple * multiple;
}

/* The most bytes that it can come to take. */
double sr_fluid_most_bytes(sr_fluid_shape shape);
size_t sr_fluid_bytes(const sr_fluid *fluid);
sr_lattice sr_fluid_lattice(sr_fluid_shape shape);

sr_fluid *sr_fluid_new(sr_fluid_shape shape);
void sr_fluid_free(sr_fluid **fluid);

void sr_fluid_step(sr_fluid *fluid, const sr_fluid_rules *rules, const sr_deposit *deposits, size_t count,
                   sr_pool *pool);

/* Writes the matter within `filled` as it is at a share of the last step, averaged over `shutter` steps, into fields
 * like its own. */
void sr_fluid_resample(const sr_fluid *fluid, float share, float shutter, sr_float4 *matter, sr_float4 *tint,
                       sr_pool *pool);

/* Of its matter. */
uint64_t sr_fluid_hash(const sr_fluid *fluid);

/* Saves it, or loads it into a new one. */
void sr_fluid_transfer(sr_fluid *fluid, sr_archive *archive);
/* After loading, or setting the velocity by hand. */
void sr_fluid_refresh(sr_fluid *fluid, sr_pool *pool);
