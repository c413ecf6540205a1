#include "draw/post.h"

#include <string.h>

const sr_key sr_post_keys[] = {
    {"bloom", SR_NUMBER, offsetof(sr_post, bloom), SR_OVER_TIME, .preset = "0", .max = 100,
     .help = "a halo around everything bright, as a share of its light"},
    {"bloom_reach", SR_NUMBER, offsetof(sr_post, bloom_reach), SR_OVER_TIME, .preset = "0.8", .max = 2,
     .help = "the strength of each halo against the one half as wide: 0 is tight, 1 is a wide veil"},
    {"exposure", SR_NUMBER, offsetof(sr_post, exposure), SR_OVER_TIME, .unit = "stops", .preset = "0", .min = -30,
     .max = 30, .help = "each stop doubles the light of all but the background"},
    {"dither", SR_FLAG, offsetof(sr_post, dither), .preset = "true",
     .help = "break up banding with noise of under half a step; exact colours stay exact"},
    {0},
};

/* Pixels go in runs, each of which takes only the steps that its brightest needs. */
enum { RUN = 32 };

#define TOE_END 0.0031308f

typedef struct {
    _Alignas(64) float channel[4][RUN];
} run;

/* Returns the brightest channel. What is not a number counts as dark. */
SR_INLINE float split(const float *restrict light, run *restrict out)
{
    int32_t peak = 0;
    for (int i = 0; i < RUN; i++) {
        const float r = sr_clamp(light[i * 4], 0, 1e6f), g = sr_clamp(light[i * 4 + 1], 0, 1e6f),
                    b = sr_clamp(light[i * 4 + 2], 0, 1e6f);
        out->channel[0][i] = r;
        out->channel[1][i] = g;
        out->channel[2][i] = b;
        out->channel[3][i] = light[i * 4 + 3];
        peak = sr_max_int(peak, (int32_t)sr_bits(sr_max(sr_max(r, g), b)));
    }
    return sr_from_bits((uint32_t)peak);
}

/* Light within range is left alone. Past it, the weaker channels close in on the strongest but never clip, so gold does
 * not turn lemon, and what a channel cannot hold spills into the others, as on film. */
SR_INLINE void roll_off(run *restrict pixels)
{
    for (int i = 0; i < RUN; i++) {
        const float r = pixels->channel[0][i], g = pixels->channel[1][i], b = pixels->channel[2][i];
        const float excess = sr_max(r - 1, 0) + sr_max(g - 1, 0) + sr_max(b - 1, 0);
        const float whiteness = excess / (excess + 10), over = 1 - 1 / sr_max(sr_max(sr_max(r, g), b), 1);
        for (int c = 0; c < 3; c++) {
            const float light = pixels->channel[c][i], held = sr_min(light / (1 + light * over), 1);
            pixels->channel[c][i] = held + (1 - held) * whiteness;
        }
    }
}

/* The sRGB curve, fitted in the fourth root to within 0.009 of an 8-bit step, which is less than dither leaves spare.
 */
SR_INLINE float to_steps(float light)
{
    const float root = sqrtf(sqrtf(light));
    const float curve =
        -16.476121f + root * (50.015781f + root * (286.28152f + root * (-85.551218f + root * 20.738834f)));
    return light < TOE_END ? light * (12.92f * 255) : sr_min(curve, 255);
}

/* Leaves colours from 0 to 255. */
SR_INLINE void develop(run *restrict pixels, float peak, bool linear)
{

    if (!linear) {
        for (int c = 0; c < 3; c++)
            for (int i = 0; i < RUN; i++)
                pixels->channel[c][i] = sr_min(pixels->channel[c][i], 1) * 255;
        return;
    }

    if (peak > 1)
        roll_off(pixels);
    for (int c = 0; c < 3; c++)
        if (peak < TOE_END)
            for (int i = 0; i < RUN; i++)
                pixels->channel[c][i] *= 12.92f * 255;
        else
            for (int i = 0; i < RUN; i++)
                pixels->channel[c][i] = to_steps(pixels->channel[c][i]);
}

SR_INLINE void pack(const run *restrict pixels, uint32_t *restrict out, int x0, int y, sr_encoding how,
                    bool transparent)
{
    const float noise_scale = how.dither ? 0.96f * 0x1p-24f : 0, least_alpha = how.premultiplied ? 255 : 1;
    /* A lattice that spreads its values evenly over any small patch. It holds still, so encoders keep it cheaply. */
    uint32_t lattice = (uint32_t)x0 * 0xc13fa9a9U + (uint32_t)y * 0x91e10da5U;
    for (int i = 0; i < RUN; i++, lattice += 0xc13fa9a9U) {
        float r = pixels->channel[0][i], g = pixels->channel[1][i], b = pixels->channel[2][i];
        const float rounding = 0.5f + (float)((int32_t)lattice >> 8) * noise_scale;
        int32_t alpha = 255;
        if (transparent) {
            /* Glow covers nothing, yet must survive in a format whose colour cannot exceed its alpha. */
            alpha = (int32_t)(sr_max(sr_max(r, g), sr_max(b, sr_clamp(pixels->channel[3][i], 0, 1) * 255)) + rounding);
            const float straighten = alpha ? 255 / sr_max((float)alpha, least_alpha) : 0;
            r = sr_min(r * straighten, 255);
            g = sr_min(g * straighten, 255);
            b = sr_min(b * straighten, 255);
        }
        out[i] = (uint32_t)((int32_t)(r + rounding) | (int32_t)(g + rounding) << 8 | (int32_t)(b + rounding) << 16) |
                 (uint32_t)alpha << 24;
    }
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "pixels are packed as words");
_Static_assert(SR_TILE_WIDTH % RUN == 0, "the last run of a row lies within the tile's memory");

SR_KERNEL(encode, (const sr_layer *light, sr_encoding how, uint32_t *frame, int frame_width),
          (light, how, frame, frame_width))
{
    const sr_rect rect = light->rect;
    for (int y = rect.y0; y < rect.y1; y++)
        for (int x = rect.x0; x < rect.x1; x += RUN) {
            run pixels;
            uint32_t last[RUN], *place = frame + (size_t)y * frame_width + x, *out = x + RUN <= rect.x1 ? place : last;
            develop(&pixels, split((const float *)sr_layer_at(light, x, y), &pixels), how.linear);
            if (how.transparent)
                pack(&pixels, out, x, y, how, true);
            else
                pack(&pixels, out, x, y, how, false);
            if (out == last)
                memcpy(place, last, (size_t)(rect.x1 - x) * sizeof *last);
        }
}

void sr_post_encode(const sr_layer *light, sr_encoding encoding, uint8_t *frame, int frame_width)
{
    encode(light, encoding, (uint32_t *)frame, frame_width);
}
