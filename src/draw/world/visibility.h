/* GL works out which facet each pixel sees, and nothing else. Its shaders cost several times what C does, and would
 * run for hidden pixels too. */
#pragma once

#include "draw/gl/gl.h"
#include "draw/world/facets.h"

/* The GL objects of a render; made on first use. */
typedef struct sr_visibility_pass sr_visibility_pass;
void sr_visibility_pass_free(sr_visibility_pass **visibility);
/* Drops what belongs to one scene or frame size. Takes NULL too. */
void sr_visibility_pass_forget(sr_visibility_pass *visibility, const sr_gl *gl);

/* Each pixel's facet within `rect`, rows end to end, until the next call; NULL on failure. Translucent surfaces count
 * where their alpha is at least `solid_from`. It leaves GL's depth test off, and the rest of its state anyhow. */
const uint32_t *sr_visibility_draw(sr_visibility_pass **visibility, const sr_gl *gl, const sr_shot *shot,
                                   const sr_facets *facets, sr_rect rect, float solid_from, sr_error *error);

/* Depth peeling: the same for what sr_visibility_draw left out in front of its surfaces, a layer a call, from the
 * nearest, which is 0. Where a layer has nothing it holds the opaque facet. `rect` lies within the last call's, and
 * `filled` becomes the bounds of what was found. */
const uint32_t *sr_visibility_peel(sr_visibility_pass *visibility, const sr_gl *gl, const sr_shot *shot,
                                   const sr_facets *facets, sr_rect rect, int layer, sr_rect *filled, sr_error *error);
