/* The steps that shade a block of fragments. */
#pragma once

#include "draw/world/atmosphere.h"
#include "draw/world/coverage.h"
#include "draw/world/water.h"

/* What shading needs of a shot. */
typedef struct {
    const sr_shot *shot;
    const sr_facets *facets;
    sr_atmosphere air;
    sr_water water;
    float gain;
} sr_shading;

/* The first reads one of the material's textures at `uv`. The second fills the first three of four
 * `tones` with what its colour texture multiplies colours by, and tilts normals. The third fills `light` and, for a
 * shadow catcher, `alpha`; `emitted` holds the emissive texture's texels, or is NULL. */
void sr_fragments_sample(const sr_fragments *self, const sr_evaluated_material *evaluated, int role, sr_lanes *texels);
void sr_fragments_texture(sr_fragments *fragments, const sr_evaluated_material *evaluated, bool linear,
                          sr_lanes *tones);
void sr_fragments_light(sr_fragments *fragments, const sr_evaluated_material *evaluated, const sr_shading *shading,
                        sr_lanes *emitted);
