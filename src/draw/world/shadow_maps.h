/* Draws what a lamp sees of the objects, as secondary shots, and makes shadow maps of that. */
#pragma once

#include "base/pool.h"
#include "draw/light/shadow.h"
#include "draw/world/visibility.h"

/* Start as {0}. It remembers what each of one shadow's maps shows, so that nothing still is drawn twice. */
typedef struct {
    sr_facets facets[SR_MOST_SHADOW_MAPS];
    float nearest[SR_MOST_SHADOW_MAPS];
    int size[SR_MOST_SHADOW_MAPS];
} sr_shadow_casters;

void sr_shadow_casters_release(sr_shadow_casters *casters);

/* Fills the shadow's maps for its lamp. `frame` is the shot that they are for. */
bool sr_shadow_maps_draw(sr_shadow *shadow, sr_shadow_casters *casters, sr_visibility_pass **visibility,
                         const sr_gl *gl, const sr_shot *frame, const sr_model_particles *models, sr_pool *pool,
                         sr_error *error);
