/* From particles in the scene to sprites and splats on the screen. */
#pragma once

#include "draw/project/projection.h"

/* Appends the slice's visible particles. */
void sr_project_slice(const sr_projecting *job, const sr_slice *slice);

/* Gives written colours the particles' intensity, alpha and light, as sr_projection's `color` and `light_from`. */
void sr_projection_tint(const sr_projecting *job, const sr_sample *sample, const sr_lanes *written, sr_lanes *color,
                        sr_lanes *light_from);

/* Fills x, y, depth, magnify, sweep and defocus. `pace` is as in sr_slice. */
void sr_projection_place(const sr_shot *shot, float pace, const sr_sample *sample, sr_projection *out);
