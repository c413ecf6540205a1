/* Draws a plan's quads through GL, and reads each pass back into memory. */
#pragma once

#include "draw/gl/gl.h"
#include "draw/project/plan.h"

typedef struct sr_rasteriser sr_rasteriser;

/* Takes over a new GL context and opens it, so it and sr_rasterise belong to one thread. */
sr_rasteriser *sr_rasteriser_new(sr_gl *gl, sr_error *error);
void sr_rasteriser_free(sr_rasteriser **rasteriser);
sr_gl_renderer sr_rasteriser_renderer(const sr_rasteriser *rasteriser);
/* Drops what belongs to one scene or frame size, and keeps the context and the compiled shaders. */
void sr_rasteriser_forget(sr_rasteriser *rasteriser);

bool sr_rasterise(sr_rasteriser *rasteriser, sr_plan *plan, sr_pool *pool, sr_error *error);
