/* An image made ready to draw: in the scene's colour space, premultiplied as its blend wants, with its mip levels. */
#pragma once

#include "asset/image/image.h"
#include "draw/image/layer.h"
#include "draw/image/profile.h"

enum { SR_MAX_MIPS = 16, SR_OUTLINE_SIDES = 8 };

typedef struct {
    int width, height;
    const float *rgba;
    const uint8_t *bytes; /* in place of `rgba`, in the fine copy of a pattern */
} sr_mip;

typedef struct {
    sr_mip mips[SR_MAX_MIPS];
    int mip_count;
    bool linear;
    bool hard_edged; /* visible texels reach its border */
    bool radial;     /* it is the same every way round */
    bool grey;       /* red, green and blue are equal throughout */
    float radius;    /* of the circle that holds all that shows, in half widths; 0 if unknown */
    /* How far what shows reaches toward right, lower right, bottom and so on round: the most of x, x + y, y... */
    float outline[SR_OUTLINE_SIDES];
    sr_mip fine; /* of a pattern: a copy so fine that the nearest texel does in place of a blend of four */
    sr_profile profile;
} sr_texture;

/* Colour is multiplied by alpha `alpha_power` times. Without `covers`, alpha is then set to 0. */
const sr_texture *sr_texture_make(sr_arena *arena, const sr_image *image, bool linear, int alpha_power, bool covers);

/* The same without its profile, radius and outline, which take the longest. */
sr_texture *sr_texture_convert(sr_arena *arena, const sr_image *image, bool linear, int alpha_power, bool covers);

/* What GL's linear filter gives; `u` and `v` run from 0 to 1. */
sr_rgba sr_mip_read(sr_mip mip, float u, float v);

/* The mip level, not yet rounded, for so many texels to a pixel. */
static inline float sr_mip_lod(float texels)
{
    return sr_log2(texels) - 0.5f;
}

/* The tile of noise that puffs are cut from. */
enum { SR_PUFF_NOISE_SIDE = 256 };

/* Each channel is within 0..1, and a half on average: the height of heaped lumps; its slope along x and y; and a web
 * of wisps. It is made on first use, and lasts as long as the program. */
const sr_texture *sr_puff_noise(void);
