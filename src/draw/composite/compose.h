/* Composites a rasterised shot tile by tile, and takes the result through bloom to a frame. */
#pragma once

#include "draw/composite/stack.h"

typedef struct sr_compositor sr_compositor;

sr_compositor *sr_compositor_new(const sr_draw_scene *scene, sr_pool *pool);
void sr_compositor_free(sr_compositor **compositor);

void sr_compose(sr_compositor *compositor, const sr_stack *stack, sr_frame_forms frame);
