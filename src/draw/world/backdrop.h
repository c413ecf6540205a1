/* What lies behind a shot's particles: footage, sky, objects, water, and particles that are drawn as models. */
#pragma once

#include "base/pool.h"
#include "draw/depth/depth.h"
#include "draw/world/fragments.h"
#include "draw/world/plate.h"
#include "draw/world/visibility.h"

enum { SR_MAX_TRANSLUCENT_LAYERS = 16 };

typedef SR_ARRAY(sr_coverage) sr_coverages; /* by tile */

/* Start as {0}. It keeps its memory from frame to frame. */
typedef struct {
    const sr_plate *plate; /* NULL if there is no footage */
    const struct sr_plate_effects *effects;
    sr_depth depth;
    sr_facets facets;
    sr_coverages tiles, layers[SR_MAX_TRANSLUCENT_LAYERS]; /* what is opaque; what is not, from the nearest */
    int layer_count;
    sr_image_buffer reflection;
    float ripple;
    sr_shading shading; /* its shot is NULL if the scene has no world */
} sr_backdrop;

void sr_backdrop_release(sr_backdrop *backdrop);

/* Only the pixels in `needed` are sure to be drawn. GL's state may be left anyhow, but the depth test off, and texture
 * unit 0 active. */
bool sr_backdrop_draw(sr_backdrop *backdrop, sr_visibility_pass **visibility, const sr_gl *gl, const sr_shot *shot,
                      const sr_model_particles *models, sr_rect needed, sr_pool *pool, sr_error *error);

/* The part of the reflected shot that its water shows. Once `reflection` holds that, comes sr_backdrop_reflect. */
sr_rect sr_backdrop_reflected_rect(sr_backdrop *backdrop, sr_grid mirror);
void sr_backdrop_reflect(sr_backdrop *backdrop);

/* Gives the backdrop of a matte's front the footage and the reflection of the whole shot's. */
void sr_backdrop_share(sr_backdrop *front, const sr_backdrop *whole);

/* False if only the plain background shows there. */
bool sr_backdrop_touches(const sr_backdrop *backdrop, size_t tile);
/* Fills a tile with it, after `post.exposure` and over the background; alpha is its coverage. */
void sr_backdrop_shade(const sr_backdrop *backdrop, size_t tile, const sr_layer *onto, sr_rgba background);
/* In a transparent frame that leaves out the shadow catchers. This fills a tile with what they add under all else:
 * light, and as alpha the share of the footage's light that shadows take. False, with nothing written, if none shows.
 */
bool sr_backdrop_catch(const sr_backdrop *backdrop, size_t tile, const sr_layer *onto);
