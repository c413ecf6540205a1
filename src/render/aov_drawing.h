/* Draws a moment's passes, one after another, in the plan and stacks that its picture will then have. */
#pragma once

#include "draw/aov/aov_encode.h"
#include "render/drawing.h"

typedef struct sr_aov_drawing sr_aov_drawing;

/* It keeps the last `slots` frames. `wanted` has a bit for each form of each pass. */
sr_aov_drawing *sr_aov_drawing_new(const sr_drawing *drawing, const unsigned wanted[SR_AOV_COUNT], size_t slots);
void sr_aov_drawing_free(sr_aov_drawing **self);

/* After sr_drawing_prepare, and before sr_drawing_project. */
bool sr_aov_drawing_draw(sr_aov_drawing *self, const sr_inspector *inspector, size_t item, sr_rasteriser *rasteriser,
                         sr_frame_plan *plan, sr_frame_stacks *stacks, sr_error *error);
sr_frame_forms sr_aov_drawing_frame(const sr_aov_drawing *self, size_t item, sr_aov aov);
