/* In a deep pile of sprites, most of what GL would draw is hidden by those on top. */
#pragma once

#include "draw/figure/look.h"
#include "draw/image/sort_keys.h"
#include "draw/view/shot.h"

/* Fills in the texture's `least_alpha`. */
void sr_occlusion_prepare(sr_texture *texture);

/* Drops from the ranks the sprites that later ones hide, and gives each of the rest, as its instance attributes, an
 * outline like its texture's around what shows of it. False, with nothing done, if they are not such a pile. */
bool sr_occlusion_cull(sr_sprites *sprites, sr_sort_keys *order, const sr_look *look, const sr_shot *shot);
