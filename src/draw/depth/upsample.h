/* Composites a reduced layer among objects, each pixel by its own depth: see depth.h. */
#pragma once

#include "draw/depth/upsampling.h"

/* Like sr_layer_composite, for a layer that was drawn twice. `upsampling` may be NULL, and `spare` is memory for two
 * tiles. */
void sr_upsample(const sr_depth *depth, const sr_layer *tile, const sr_layer *far, const sr_layer *near, int level,
                 bool covers, const sr_upsampling *upsampling, sr_rgba *spare);
