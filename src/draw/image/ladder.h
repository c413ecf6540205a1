/* A texture as it looks at each of several sizes on the screen, half an octave apart. Each rung is blurred by one
 * pixel of its size, but has several texels to the pixel. So the nearest texel does in place of choosing a mip level
 * and blending four, which takes llvmpipe twice as long and blurs more. */
#pragma once

#include "draw/image/texture.h"
#include "draw/image/vec2.h"

/* The rung for a picture drawn with so many of its texels to a pixel, or SR_RUNGS if that is too large for any. */
int sr_ladder_rung(const sr_texture *texture, float texels);

/* Fills in the texture's `rung_loss`. */
void sr_ladder_measure(sr_texture *texture);

/* Where each rung lies in the ladder's texture, one below the other. Gives the size of the whole. */
sr_mip sr_ladder_lay_out(const sr_texture *texture, sr_rect places[SR_RUNGS]);

sr_mip sr_ladder_make_rung(sr_arena *arena, const sr_texture *texture, int rung, sr_rect place);

/* The squared error that a ladder would add to each part of the picture. Start as {0} and release with free(items). */
typedef SR_ARRAY(float) sr_losses;

/* Counts a sprite of `area` pixels, which adds `loss` to each of them and hides the share `cover` of what was there. */
void sr_losses_add(sr_losses *losses, sr_vec2 middle, float area, float loss, float cover);
bool sr_losses_unseen(const sr_losses *losses, sr_rect bounds);
