/* An emitter's `clip`: hides particles by the winding number of a polygon around them. */
#pragma once

#include "scene/keys.h"

typedef struct {
    sr_scoped polygon; /* its node is NULL if nothing is clipped */
    int rule, keep;

    /* The polygon's height is cut into equal bands, each with a copy of the edges that reach it. */
    const struct sr_clip_edge *edges;
    const uint32_t *band_starts; /* and last, the end */
    int band_count;
    float bottom, bands_per_unit;
} sr_clipping;

extern const sr_key sr_clipping_keys[];

bool sr_clipping_prepare(sr_clipping *clip, sr_error *error);

/* Sets `shown` to 0 for the particles that it hides. */
void sr_clipping_apply(const sr_clipping *clip, const sr_lanes *position, int lanes, float *shown);
