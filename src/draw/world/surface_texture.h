/* Images made ready to lie on a surface. */
#pragma once

#include "draw/image/texture.h"

/* Its alpha is straight. With `cut_out`, clear texels take the colour of those around them, so that filtering leaves no
 * rim at a cut. */
const sr_texture *sr_surface_texture_make(sr_arena *arena, const sr_image *image, bool linear, bool cut_out);

const sr_image *sr_image_upside_down(sr_arena *arena, const sr_image *image);
