/* From runs of one material to a block of shaded fragments. */
#pragma once

#include "draw/world/shading.h"

/* What a corner gives its pixels. */
typedef float sr_attributes __attribute__((vector_size(8 * sizeof(float))));

/* Rows that follow one another cross the same facets, so what these need is worked out once and kept for a while. Start
 * with `facets` all 0. */
enum { SR_KEPT_FACETS = 256 };
typedef struct {
    sr_attributes corners[3], step;
} sr_facet_attributes;
typedef struct {
    sr_facet_attributes items[SR_KEPT_FACETS];
    uint32_t facets[SR_KEPT_FACETS];
} sr_facet_cache;

/* Runs that fit in a block. */
typedef struct {
    const sr_shading *shading;
    const sr_evaluated_material *evaluated;
    const sr_run *runs;
    size_t count;
    int stride;               /* pixels from one of a run's fragments to the next; 1 if there is a texture */
    sr_texture_cache *texels; /* or NULL */
} sr_run_batch;

void sr_run_batch_shade(sr_fragments *block, sr_facet_cache *kept, sr_run_batch work, bool with_alpha);
