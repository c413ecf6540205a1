/* The one repeating texture behind `rock` and `grass`. */
#pragma once

#include "draw/image/texture.h"
#include "sim/columns.h"

/* Its channels are the rock's tone, its slopes along u and v, and the grass's tone. Tones lie around 0.5. */
const sr_texture *sr_stone_texture(void);
/* Its texels are made at the first read. If a scene has asked for it, this starts them sooner, as a task. */
void sr_rock_texture_prepare(void);

/* Reads lanes from `first` up to `past`, each from the mip level that the whole part of its `level` names. The texture
 * has no texels of its own: they are kept here as bytes, which stay in cache. */
void sr_stone_read(const float *u, const float *v, const float *level, int first, int past, sr_lanes *out);
