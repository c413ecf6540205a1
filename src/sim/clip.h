/* An emitter's `clip`: hides particles by the winding number of a polygon around them. */
#pragma once

#include "scene/keys.h"
#include "sim/columns.h"

typedef struct {
    sr_bound polygon; /* its node is NULL if nothing is clipped */
} sr_clipping;

extern const sr_key sr_clipping_keys[];

bool sr_clipping_prepare(sr_clipping *clip, sr_error *error);

/* Sets `shown` to 0 for the particles that it hides. */
void sr_clipping_apply(const sr_clipping *clip, const sr_lanes *position, int lanes, float *shown);
