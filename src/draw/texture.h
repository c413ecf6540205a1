/* An image made ready to draw: in the scene's colour space, premultiplied as its blend wants, with its mip levels. */
#pragma once

#include "asset/image.h"
#include "draw/profile.h"

enum { SR_MAX_MIPS = 16 };

typedef struct {
    int width, height;
    const float *rgba;
} sr_mip;

typedef struct {
    sr_mip mips[SR_MAX_MIPS];
    int mip_count;
    bool linear;
    bool hard_edged; /* visible texels reach its border */
    sr_profile profile;
} sr_texture;

/* Colour is multiplied by alpha `alpha_power` times. Without `covers`, alpha is then set to 0. */
const sr_texture *sr_texture_make(sr_arena *arena, const sr_image *image, bool linear, int alpha_power, bool covers);

/* The same without its profile, which takes the longest. */
sr_texture *sr_texture_convert(sr_arena *arena, const sr_image *image, bool linear, int alpha_power, bool covers);
