#include "draw/project/levels.h"

#include "draw/project/footprint.h"

/* The RMS error allowed over sprites at full strength, in the worst channel: 48 dB. In linear light, the encoding
 * magnifies small errors against a dark background. */
#define DISPLAY_TOLERANCE 0.004f
#define LINEAR_TOLERANCE 0.0015f
#define DRAFT_LENIENCE 6.0f
/* A sprite's own level is rounded to the finer side, in size and in strength, so on average it errs far less than it
 * may. */
#define ROUNDING_SLACK 1.5f

/* Step n is for sprites whose brightest channel is under 2^(n - FAINTEST). */
enum { FAINTEST = 9 };

void sr_lod_start(sr_lod *lod, const sr_look *look, sr_quality quality, bool among_objects)
{
    lod->look = look;
    /* An object that stands in an oriented figure cuts it along a sharp line. */
    lod->cut = among_objects && look->facing.width && look->soft == 0;
    const float tolerance = lod->tolerance = (look->linear ? LINEAR_TOLERANCE : DISPLAY_TOLERANCE) *
                                             (quality == SR_DRAFT ? DRAFT_LENIENCE : 1) *
                                             (among_objects ? 1 : 1 + look->slack_in_the_open);
    /* Faint sprites come in crowds, whose errors add up, so they get only the square root of their due. */
    for (int step = 0; step < SR_STRENGTH_STEPS; step++)
        lod->pixels[step] =
            sr_profile_min_size(&look->profile, ROUNDING_SLACK * tolerance / sr_exp2((float)(step - FAINTEST) / 2));
}

static int exponent_of(float positive)
{
    return (int)(sr_bits(positive) >> 23) - 127;
}

static int level_of(float coarseness)
{
    return sr_min_int(sr_max_int(exponent_of(coarseness), 0), SR_LEVELS - 1);
}

static float peak_of(const sr_sprite *sprite)
{
    return fabsf(sr_max(sr_max(sprite->color[0], sprite->color[1]), sr_max(sprite->color[2], sprite->color[3])));
}

/* The narrower way across, as it would be if all of a warped figure were as small as its far side. */
static float width_of(const sr_sprite *sprite)
{
    sr_vec2 across = sprite->across, down = sprite->down;
    if (sr_is_warped(&sprite->warp)) {
        const float far = 1 + sr_vec2_length(sprite->warp.slant);
        across = sr_vec2_scale(across, 1 / (sprite->warp.half.x * far * far));
        down = sr_vec2_scale(down, 1 / (sprite->warp.half.y * far * far));
    }
    return 2 * fabsf(sr_vec2_cross(across, down)) /
           sr_max(sr_max(sr_vec2_length(across), sr_vec2_length(down)), 1e-18f);
}

static float blur_coarseness(const sr_sprite *sprite, const sr_lod *lod)
{
    return sprite->defocus > 0 ? sr_sprite_blur(sprite, lod->look).edge / 2.5f : 0;
}

int sr_sprite_level(const sr_sprite *sprite, const sr_lod *lod)
{
    const int step = sr_min_int(sr_max_int(exponent_of(peak_of(sprite) * 1.99f) + FAINTEST, 0), SR_STRENGTH_STEPS - 1);
    return level_of(sr_max(lod->cut ? 0 : width_of(sprite) / lod->pixels[step], blur_coarseness(sprite, lod)));
}

/* Under sprites that cover, earlier errors fade as new ones come: however deep the pile, its squared error stays near
 * that of one sprite times half its strength. The mean over all sprites must be within the tolerance, so that a few
 * small newborn puffs do not drag a whole cloud to full size. */
int sr_sprites_level(const sr_sprites *sprites, const sr_lod *lod)
{
    double squared[SR_LEVELS] = {0}, total = 0;
    for (const sr_sprite *sprite = sprites->items; sprite < sprites->items + sprites->count; sprite++) {
        const float covered = fabsf(sr_vec2_cross(sprite->across, sprite->down)) + sprite->defocus * sprite->defocus;
        const float peak = peak_of(sprite), weight = covered * peak * sr_max(peak, 0.5f), width = width_of(sprite);
        for (int level = level_of(blur_coarseness(sprite, lod)) + 1; level < SR_LEVELS; level++) {
            const float error = lod->cut ? 1 : sr_profile_error(&lod->look->profile, width / (float)(1 << level));
            squared[level] += weight * error * error;
        }
        total += covered;
    }
    int level = 0;
    while (level + 1 < SR_LEVELS && squared[level + 1] <= total * lod->tolerance * lod->tolerance)
        level++;
    return level;
}
