/* Draws one scene's frames one at a time, keeping everything that the next can use. It belongs to one thread. */
#pragma once

#include "render/drawing.h"

typedef struct sr_easel sr_easel;

/* Opens GL. */
sr_easel *sr_easel_new(sr_manner manner, sr_pool *pool, sr_error *error);
void sr_easel_free(sr_easel **easel);
/* Needed before the scene that it last drew is freed. The context and its shaders stay. */
void sr_easel_forget(sr_easel *easel);

/* The moment that the scene's inspector is at, as 8-bit RGBA. NULL on failure; else valid until the next call. */
const uint8_t *sr_easel_draw(sr_easel *easel, const sr_scene *scene, const sr_inspector *inspector, sr_error *error);
