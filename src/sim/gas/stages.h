/* The stages of a fluid's step, which stages.c calls in this order. */
#pragma once

#include "sim/gas/fluid.h"

typedef struct {
    sr_fluid *fluid;
    const sr_fluid_rules *rules;
    sr_pool *pool;
} sr_fluid_step_job;

/* From `velocity` to `advected`: buoyancy, swirl, viscosity and outside forces. */
void sr_fluid_accelerate(const sr_fluid_step_job *job);
/* And back again, along `travel`. */
void sr_fluid_advect_velocity(const sr_fluid_step_job *job);

void sr_fluid_feed(const sr_fluid_step_job *job, const sr_deposit *deposits, size_t count);

/* Stops the flow at solids, and leaves it no divergence but the matter's expansion. */
void sr_fluid_project(const sr_fluid_step_job *job);
/* Fills `flow` and `travel`. */
void sr_fluid_trace(const sr_fluid_step_job *job);

/* Marks the tiles to which any matter travels, and finds the fastest speed. */
void sr_fluid_mark_reach(const sr_fluid_step_job *job);
/* Fills `shelter` and `stirring`. */
void sr_fluid_survey(const sr_fluid_step_job *job);
/* From the first field of matter to the second: advects, burns, cools and fades it. */
void sr_fluid_move_matter(const sr_fluid_step_job *job);
