/* GL works out which facet each pixel sees, and nothing else. Its shaders cost several times what C does, and would
 * run for hidden pixels too. */
#pragma once

#include "draw/gl.h"
#include "draw/world/facets.h"

/* The GL objects of a render; made on first use. */
typedef struct sr_painter sr_painter;
void sr_painter_free(sr_painter **painter);
/* Drops what belongs to one scene or frame size. Takes NULL too. */
void sr_painter_forget(sr_painter *painter, const sr_gl *gl);

/* Each pixel's facet within `rect`, rows end to end, until the next call; NULL on failure. It leaves GL's depth test
 * off, and the rest of its state anyhow. */
const uint32_t *sr_paint(sr_painter **painter, const sr_gl *gl, const sr_shot *shot, const sr_facets *facets,
                         sr_rect rect, sr_error *error);
