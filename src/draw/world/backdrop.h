/* What lies behind a shot's particles: sky, objects, water, and particles that are drawn as models. */
#pragma once

#include "base/pool.h"
#include "draw/depth.h"
#include "draw/world/fragments.h"
#include "draw/world/painter.h"

/* Start as {0}. It keeps its memory from frame to frame. */
typedef struct {
    sr_depth depth;
    sr_facets facets;
    SR_ARRAY(sr_coverage) tiles;
    sr_sheet reflection;
    sr_setting setting; /* its shot is NULL if the scene has no world */
} sr_backdrop;

void sr_backdrop_release(sr_backdrop *backdrop);

/* Whether the shot has water that mirrors it, and at what height. */
bool sr_world_mirrors(const sr_shot *shot, float *level);

/* `reflection` is the finished mirrored shot, or NULL. It covers the whole frame at a lower resolution, and each of its
 * pixels is what flat water would show in that place. GL's state may be left anyhow, but the depth test and culling
 * off, and texture unit 0 active. */
bool sr_backdrop_draw(sr_backdrop *backdrop, sr_painter **painter, const sr_gl *gl, const sr_shot *shot,
                      const sr_solids *solids, const sr_layer *reflection, sr_pool *pool, sr_error *error);

/* False if only the plain background shows there. */
bool sr_backdrop_touches(const sr_backdrop *backdrop, size_t tile);
/* Fills a tile with it, after `post.exposure` and over the background; alpha is its coverage. */
void sr_backdrop_lay(const sr_backdrop *backdrop, size_t tile, const sr_layer *onto, sr_rgba background);

/* Dims the particles, and tints those that cover, by the fog between them and the eye. */
void sr_world_fog(const sr_projecting *job, const sr_sample *sample, sr_projection *projection);
