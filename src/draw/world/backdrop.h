/* What lies behind a shot's particles: sky, objects, water, and particles that are drawn as models. */
#pragma once

#include "base/pool.h"
#include "draw/depth.h"
#include "draw/gl.h"
#include "draw/projection.h"

/* Start as {0}. It keeps its memory from frame to frame. */
typedef struct {
    sr_depth depth;
} sr_backdrop;

void sr_backdrop_release(sr_backdrop *backdrop);

/* Whether the shot has water that mirrors it, and at what height. */
bool sr_world_mirrors(const sr_shot *shot, float *level);

/* The GL objects of a render; made on first use. */
typedef struct sr_painter sr_painter;
void sr_painter_free(sr_painter **painter);

/* `reflection` is the finished mirrored shot, or NULL. It covers the whole frame at a lower resolution, and each of its
 * pixels is what flat water would show in that place. GL's state may be left anyhow, but the depth test and culling
 * off, and texture unit 0 active. */
bool sr_backdrop_draw(sr_backdrop *backdrop, sr_painter **painter, const sr_gl *gl, const sr_shot *shot,
                      const sr_solids *solids, const sr_layer *reflection, sr_pool *pool, sr_error *error);

/* False if only the plain background shows there. */
bool sr_backdrop_touches(const sr_backdrop *backdrop, sr_rect rect);
/* Lays it, after `post.exposure`, over a tile that holds the background, and sets alpha to its coverage. */
void sr_backdrop_lay(const sr_backdrop *backdrop, const sr_layer *tile);

/* Dims the particles, and tints those that cover, by the fog between them and the eye. */
void sr_world_fog(const sr_projecting *job, const sr_sample *sample, sr_projection *projection);
