/* A mip chain for GL, half an octave apart and prefiltered, so that the nearest texel does in place of a blend of four.
 * That blurs less, and a frame of large sharp sprites takes three quarters of the time. */
#pragma once

#include "draw/image/texture.h"

enum { SR_NEAREST_MIPS = 16 };

/* The level for a picture drawn with so many of its texels to a pixel, or SR_NEAREST_MIPS if that is too large. */
int sr_nearest_mip_for(const sr_texture *texture, float texels);

/* By how much each level's mean squared error exceeds that of ordinary mip levels. Often below 0. */
void sr_nearest_mips_measure(const sr_texture *texture, float loss[SR_NEAREST_MIPS + 1]);

/* Where each level lies in one texture, one below the other. Gives the size of the whole. */
sr_mip sr_nearest_mips_pack(const sr_texture *texture, sr_rect places[SR_NEAREST_MIPS]);
/* Release its `rgba` with free. */
sr_mip sr_nearest_mip_make(const sr_texture *texture, int level, sr_rect place);
