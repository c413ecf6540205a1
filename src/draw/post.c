#include "draw/post.h"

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

/* Light within range is left alone. Past it, the weaker channels close in on the strongest but never clip, so gold does
 * not turn lemon, and what a channel cannot hold spills into the others, as on film. */
SR_INLINE float roll_off(float channel, float over, float whiteness)
{
    const float light = sr_clamp(channel, 0, 1e6f), held = sr_min(light / (1 + light * over), 1);
    return sr_linear_to_srgb(held + (1 - held) * whiteness);
}

SR_INLINE uint32_t to_byte(float value, float rounding)
{
    return (uint32_t)(int32_t)(value * 255 + rounding);
}

SR_INLINE void encode_row(const float *restrict light, uint32_t *restrict out, int x0, int y, int count,
                          sr_encoding how, bool linear, bool transparent)
{
    const float noise_scale = how.dither ? 0.96f * 0x1p-24f : 0, least_alpha = how.premultiplied ? 1 : 1.0f / 255;
    for (int i = 0; i < count; i++) {
        float r = light[i * 4], g = light[i * 4 + 1], b = light[i * 4 + 2];
        if (linear) {
            const float excess = sr_clamp(r - 1, 0, 1e9f) + sr_clamp(g - 1, 0, 1e9f) + sr_clamp(b - 1, 0, 1e9f);
            const float whiteness = excess / (excess + 10), over = 1 - 1 / sr_clamp(sr_max(sr_max(r, g), b), 1, 1e6f);
            r = roll_off(r, over, whiteness);
            g = roll_off(g, over, whiteness);
            b = roll_off(b, over, whiteness);
        } else {
            r = sr_clamp(r, 0, 1);
            g = sr_clamp(g, 0, 1);
            b = sr_clamp(b, 0, 1);
        }
        /* A lattice that spreads its values evenly over any small patch. It holds still, so encoders keep it cheaply.
         */
        const uint32_t lattice = (uint32_t)(x0 + i) * 0xc13fa9a9U + (uint32_t)y * 0x91e10da5U;
        const float rounding = 0.5f + (float)((int32_t)lattice >> 8) * noise_scale;
        uint32_t alpha = 255;
        if (transparent) {
            /* Glow covers nothing, yet must survive in a format whose colour cannot exceed its alpha. */
            alpha = to_byte(sr_max(sr_max(r, g), sr_max(b, sr_clamp(light[i * 4 + 3], 0, 1))), rounding);
            const float straighten = alpha ? 1 / sr_max((float)(int32_t)alpha / 255, least_alpha) : 0;
            r = sr_min(r * straighten, 1);
            g = sr_min(g * straighten, 1);
            b = sr_min(b * straighten, 1);
        }
        out[i] = to_byte(r, rounding) | to_byte(g, rounding) << 8 | to_byte(b, rounding) << 16 | alpha << 24;
    }
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "pixels are packed as words");

SR_KERNEL(encode, (const sr_layer *light, sr_encoding how, uint32_t *frame, int frame_width),
          (light, how, frame, frame_width))
{
    const sr_rect rect = light->rect;
    for (int y = rect.y0; y < rect.y1; y++) {
        const float *row = (const float *)sr_layer_at(light, rect.x0, y);
        uint32_t *out = frame + (size_t)y * frame_width + rect.x0;
        if (how.linear && how.transparent)
            encode_row(row, out, rect.x0, y, rect.x1 - rect.x0, how, true, true);
        else if (how.linear)
            encode_row(row, out, rect.x0, y, rect.x1 - rect.x0, how, true, false);
        else if (how.transparent)
            encode_row(row, out, rect.x0, y, rect.x1 - rect.x0, how, false, true);
        else
            encode_row(row, out, rect.x0, y, rect.x1 - rect.x0, how, false, false);
    }
}

void sr_post_encode(const sr_layer *light, sr_encoding encoding, uint8_t *frame, int frame_width)
{
    encode(light, encoding, (uint32_t *)frame, frame_width);
}
