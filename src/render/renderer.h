/* Draws one scene's frames one at a time, keeping everything that the next can use. It belongs to one thread. */
#pragma once

#include "render/drawing.h"

typedef struct sr_renderer sr_renderer;

/* It borrows the rasteriser and the pool. */
sr_renderer *sr_renderer_new(sr_render_settings settings, sr_rasteriser *rasteriser, sr_pool *pool);
void sr_renderer_free(sr_renderer **renderer);
/* Needed before the scene that it last drew is freed. The context and its shaders stay. */
void sr_renderer_forget(sr_renderer *renderer);

/* The moment that the scene's inspector is at, as 8-bit RGBA. NULL on failure; else valid until the next call. */
const uint8_t *sr_renderer_draw(sr_renderer *renderer, const sr_scene *scene, const sr_inspector *inspector,
                                sr_error *error);
