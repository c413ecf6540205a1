/* Lays a rasterised plan's passes together, tile by tile, and develops the result into a frame. */
#pragma once

#include "draw/plan.h"

typedef struct sr_compositor sr_compositor;

sr_compositor *sr_compositor_new(const sr_scenery *scenery, sr_pool *pool);
void sr_compositor_free(sr_compositor **compositor);

/* Fills an 8-bit RGBA frame. */
void sr_compose(sr_compositor *compositor, const sr_plan *plan, uint8_t *frame);
