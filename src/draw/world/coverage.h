/* What each pixel of a tile shows, as runs of one facet.
 *
 * Edges are anti-aliased from the geometry: where neighbouring pixels see different surfaces, the place between them
 * at which one ends decides how much of its colour the other pixel takes. */
#pragma once

#include "draw/world/facets.h"

typedef struct {
    uint32_t facet, evaluated;
    uint16_t x, y, length;
    int8_t aside_x, aside_y; /* to the pixel at which the facet is shaded */
    float share;             /* under 1 on an edge, where a run is one pixel and adds to what is there */
} sr_run;

/* A pixel on an edge, and the share of it that the background keeps. */
typedef struct {
    uint16_t x, y;
    float background;
} sr_gap;

/* What the colour textures gave a tile's fragments, in the order in which those are shaded. */
typedef struct {
    SR_ARRAY(float) values;
    size_t next;
} sr_texture_cache;

/* Start as {0}. */
typedef struct {
    SR_ARRAY(sr_run) runs; /* those of one material together, with the whole ones last */
    SR_ARRAY(sr_gap) gaps;
    bool full;                /* no background shows */
    sr_texture_cache *texels; /* NULL until the runs have outlasted a frame. Shading fills it in */
} sr_coverage;

/* The visibility pass's result. */
typedef struct {
    const sr_facets *facets;
    const sr_view *view;
    const uint32_t *seen;
    sr_rect rect;
    float *inverse_depth; /* is filled in, unless it is NULL */
    int frame_width;
    bool translucent; /* it is one of the layers in front of the opaque surfaces */
} sr_visibility_buffer;

void sr_coverage_release(sr_coverage *coverage);
/* In place of sr_coverage_find, if the facets were kept. */
void sr_coverage_keep(sr_coverage *coverage);
void sr_coverage_find(sr_coverage *coverage, const sr_visibility_buffer *visible, sr_rect tile);
