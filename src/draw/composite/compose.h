/* Lays a rasterised plan's passes together, tile by tile, and develops the result into a frame. */
#pragma once

#include "base/pixels.h"
#include "draw/project/plan.h"

typedef struct sr_compositor sr_compositor;

sr_compositor *sr_compositor_new(const sr_draw_scene *scene, sr_pool *pool);
void sr_compositor_free(sr_compositor **compositor);

void sr_compose(sr_compositor *compositor, sr_plan *plan, sr_frame_forms frame);
