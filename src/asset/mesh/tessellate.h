/* What sr_tessellate shares with the reader of models, whose faces may be concave too. */
#pragma once

#include "asset/mesh/mesh.h"

typedef struct {
    float x, y;
    uint32_t origin; /* the point of the outline that it is, or for a crossing the nearest of those that make it */
} sr_fill_point;

typedef struct {
    SR_ARRAY(sr_fill_point) points;
    SR_ARRAY(uint32_t) corners; /* three to an anticlockwise triangle */
} sr_fill;

/* Starts from {0}; the caller frees both arrays, even after a failure. */
bool sr_fill_outline(sr_fill *fill, const float (*points)[2], size_t count, bool even_odd, sr_where where,
                     sr_error *error);
