/* Pixels of one material, shaded a block at a time. */
#pragma once

#include "draw/world/shading.h"

/* Composites a tile's runs over its background. */
void sr_fragments_shade(const sr_shading *shading, const sr_coverage *coverage, const sr_layer *tile);

/* As sr_backdrop_catch. */
bool sr_fragments_catch(const sr_shading *shading, const sr_coverage *coverage, const sr_layer *tile);

/* Composites a translucent layer's runs over the tile. */
void sr_fragments_blend(const sr_shading *shading, const sr_coverage *coverage, const sr_layer *tile);
