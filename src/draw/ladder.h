/* A texture as it looks at each of several small sizes on the screen, half an octave apart. Each rung is blurred by one
 * pixel of its size, but has several texels to the pixel. So the nearest texel does in place of choosing a mip level
 * and blending four, which takes llvmpipe twice as long and blurs more. */
#pragma once

#include "draw/texture.h"

enum { SR_RUNGS = 12 };

/* In pixels along the texture's longer side. The last rung serves a little past its own size. */
#define SR_FIRST_RUNG 3.0f
#define SR_LADDER_TOP 160.0f

/* Where each rung is in the ladder's texture: half its width and height, then its middle. */
void sr_ladder_windows(const sr_texture *texture, float windows[SR_RUNGS][4]);

/* The rungs, one below the other. */
sr_mip sr_ladder_make(sr_arena *arena, const sr_texture *texture);
