#include "draw/post/post.h"

#include "base/half.h"

const sr_key sr_post_keys[] = {
    {"bloom", SR_NUMBER, offsetof(sr_post, bloom), SR_OVER_TIME, .preset = "0", .max = 100,
     .help = "a halo around everything bright, as a share of its light"},
    {"bloom_reach", SR_NUMBER, offsetof(sr_post, bloom_reach), SR_OVER_TIME, .preset = "0.8", .max = 2,
     .help = "the strength of each halo against the one half as wide: 0 is tight, 1 is a wide veil"},
    {"exposure", SR_NUMBER, offsetof(sr_post, exposure), SR_OVER_TIME, .unit = "stops", .preset = "0", .min = -30,
     .max = 30, .help = "each stop doubles the light of all but the background"},
    {"spill", SR_NUMBER, offsetof(sr_post, spill), SR_OVER_TIME, .preset = "0", .max = 1000,
     .help = "the light that everything bright casts on footage, as a share of its own"},
    {"spill_reach", SR_NUMBER, offsetof(sr_post, spill_reach), SR_OVER_TIME, .preset = "0.4", .min = 0.05, .max = 4,
     .help = "how far before the footage that light stands, as a share of the frame's shorter side"},
    {"dither", SR_FLAG, offsetof(sr_post, dither), .preset = "true",
     .help = "break up banding with noise of under half a step; exact colours stay exact"},
    {0},
};

/* Pixels go in runs, each of which takes only the steps that its brightest needs. */
enum { RUN = 64 };

#define TOE_END 0.0031308f
#define BRIGHTEST 1e6f

typedef struct {
    _Alignas(64) float channel[4][RUN];
} run;

/* Returns the brightest channel. What is not a number counts as dark. Floats that are not negative are ordered as their
 * bits are, and integers are compared in one step. */
SR_INLINE float split(const float *restrict light, run *restrict out)
{
    int32_t peak = 0;
    for (int i = 0; i < RUN; i++) {
        const int32_t r = sr_max_int((int32_t)sr_bits(light[i * 4]), 0),
                      g = sr_max_int((int32_t)sr_bits(light[i * 4 + 1]), 0),
                      b = sr_max_int((int32_t)sr_bits(light[i * 4 + 2]), 0);
        out->channel[0][i] = sr_from_bits((uint32_t)r);
        out->channel[1][i] = sr_from_bits((uint32_t)g);
        out->channel[2][i] = sr_from_bits((uint32_t)b);
        out->channel[3][i] = light[i * 4 + 3];
        peak = sr_max_int(peak, sr_max_int(sr_max_int(r, g), b));
    }
    if (peak <= (int32_t)sr_bits(BRIGHTEST))
        return sr_from_bits((uint32_t)peak);
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < RUN; i++)
            out->channel[c][i] = sr_clamp(out->channel[c][i], 0, BRIGHTEST);
    return BRIGHTEST;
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
    const float half = sqrtf(light), root = sqrtf(half);
    const float curve =
        (-16.476121f + root * 50.015781f) + half * ((286.28152f + root * -85.551218f) + half * 20.738834f);
    const float steps = light < TOE_END ? light * (12.92f * 255) : curve;
    return sr_from_bits((uint32_t)sr_min_int((int32_t)sr_bits(steps), (int32_t)sr_bits(255)));
}

/* Leaves colours from 0 to 255. */
SR_INLINE void tone_map(run *restrict pixels, float peak, bool linear)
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

SR_INLINE float peak_of(const run *pixels, int i)
{
    return sr_max(sr_max(pixels->channel[0][i], pixels->channel[1][i]), pixels->channel[2][i]);
}

/* Gives the share of a pixel's matter that is its colour. What is brighter than white is light, and covers nothing. */
SR_INLINE float within_white(const run *matter, int i, float coverage)
{
    return sr_min(coverage / sr_max(peak_of(matter, i), 1e-20f), 1);
}

/* Other programs blend sRGB values, where a shadow needs less alpha to be as dark. This is exact over a mid tone. */
SR_INLINE float encoded_shadow(float left)
{
    return to_steps(0.25f * left) / to_steps(0.25f);
}

/* Other programs blend sRGB values, so matter must come out as its own encoded colour times its coverage. This replaces
 * it with the light that encodes to that, and the coverage with the alpha that is left when its colour is taken as
 * glow. Glow on top then adds to both as it does where there is no matter. */
SR_INLINE void encode_matter(run *restrict pixels, const run *restrict matter, bool linear)
{
    _Alignas(64) float coverage[RUN], share[RUN], peak[RUN] = {0}, left[RUN];
    int shadowed = 0;
    for (int i = 0; i < RUN; i++) {
        coverage[i] = sr_clamp(matter->channel[3][i], 0, 1);
        left[i] = sr_clamp(1 - (pixels->channel[3][i] - coverage[i]) / sr_max(1 - coverage[i], 1e-6f), 0, 1);
        shadowed |= left[i] < 1;
        share[i] = within_white(matter, i, coverage[i]);
    }
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < RUN; i++) {
            const float own = matter->channel[c][i] * share[i];
            const float encoded =
                linear ? coverage[i] * to_steps(own / sr_max(coverage[i], 1e-20f)) * (1.0f / 255) : own;
            if (linear)
                pixels->channel[c][i] = sr_max(pixels->channel[c][i] - own, 0) + sr_srgb_to_linear(encoded);
            peak[i] = sr_max(peak[i], encoded);
        }
    for (int i = 0; i < RUN; i++)
        pixels->channel[3][i] =
            coverage[i] < 1 ? sr_clamp((coverage[i] - peak[i]) / sr_max(1 - peak[i], 1e-20f), 0, 1) : 1;
    for (int i = 0; shadowed && i < RUN; i++)
        pixels->channel[3][i] += (1 - pixels->channel[3][i]) * (1 - (linear ? encoded_shadow(left[i]) : left[i]));
}

/* Words vectorise better than channels do. */
SR_INLINE void store(uint32_t *restrict out, size_t i, sr_pixels form, int32_t r, int32_t g, int32_t b, int32_t alpha)
{
    if (form == SR_SRGB8) {
        out[i] = (uint32_t)(r | g << 8 | b << 16) | (uint32_t)alpha << 24;
    } else {
        out[2 * i] = (uint32_t)r | (uint32_t)g << 16;
        out[2 * i + 1] = (uint32_t)b | (uint32_t)alpha << 16;
    }
}

/* Takes a developed run to either depth of sRGB. */
SR_INLINE void pack(const run *restrict pixels, uint32_t *restrict out, int x0, int y, sr_encoding how,
                    bool transparent, sr_pixels form)
{
    const float scale = form == SR_SRGB8 ? 1 : 257, top = 255 * scale;
    const float noise_scale = how.dither && form == SR_SRGB8 ? 0.96f * 0x1p-24f : 0,
                least_alpha = how.premultiplied ? top : 0.01f;
    /* A lattice that spreads its values evenly over any small patch. It holds still, so encoders keep it cheaply. */
    uint32_t lattice = (uint32_t)x0 * 0xc13fa9a9U + (uint32_t)y * 0x91e10da5U;
    for (int i = 0; i < RUN; i++, lattice += 0xc13fa9a9U) {
        float r = pixels->channel[0][i] * scale, g = pixels->channel[1][i] * scale, b = pixels->channel[2][i] * scale;
        const float rounding = 0.5f + (float)((int32_t)lattice >> 8) * noise_scale;
        int32_t alpha = (int32_t)top;
        if (transparent) {
            /* Glow covers nothing, yet must survive in a format whose colour cannot exceed its alpha. */
            const float exact = sr_lerp(sr_max(sr_max(r, g), b), top, sr_clamp(pixels->channel[3][i], 0, 1));
            alpha = (int32_t)(exact + rounding);
            const float straighten = top * (float)sr_min_int(alpha, 1) / sr_max(exact, least_alpha);
            r = sr_min(r * straighten, top);
            g = sr_min(g * straighten, top);
            b = sr_min(b * straighten, top);
        }
        store(out, (size_t)i, form, (int32_t)(r + rounding), (int32_t)(g + rounding), (int32_t)(b + rounding), alpha);
    }
}

/* Takes a run that is not yet developed. */
SR_INLINE void pack_light(const run *restrict pixels, const run *restrict matter, uint32_t *restrict out,
                          sr_encoding how)
{
    run decoded;
    for (int c = 0; !how.linear && c < 3; c++) {
        for (int i = 0; i < RUN; i++) {
            decoded.channel[c][i] = sr_srgb_to_linear(sr_clamp(pixels->channel[c][i], 0, 1));
            decoded.channel[3][i] = sr_clamp(pixels->channel[3][i], 0, 1);
        }
        /* Matter's own colour is decoded, and then multiplied by its coverage again. */
        for (int i = 0; matter && i < RUN; i++) {
            const float coverage = decoded.channel[3][i],
                        own = matter->channel[c][i] * within_white(matter, i, coverage);
            decoded.channel[c][i] = sr_max(decoded.channel[c][i] - sr_srgb_to_linear(own), 0) +
                                    coverage * sr_srgb_to_linear(own / sr_max(coverage, 1e-20f));
        }
    }
    const run *light = how.linear ? pixels : &decoded;
    const float least_alpha = how.transparent ? 0 : 1;
    for (int i = 0; i < RUN; i++) {
        const float r = light->channel[0][i], g = light->channel[1][i], b = light->channel[2][i];
        const float alpha = sr_clamp(sr_max(peak_of(light, i), light->channel[3][i]), least_alpha, 1);
        store(out, (size_t)i, SR_LINEAR_HALF, sr_to_half(r), sr_to_half(g), sr_to_half(b), sr_to_half(alpha));
    }
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "pixels are packed as words");
_Static_assert(SR_TILE_WIDTH % RUN == 0, "the last run of a row lies within the tile's memory");

/* Where a run goes. */
typedef struct {
    sr_frame_forms frame;
    int frame_width, x, y, count;
} placing;

SR_INLINE void put_run(const run *restrict pixels, const run *restrict matter, sr_encoding how, placing to,
                       sr_pixels form)
{
    if (!to.frame.as[form])
        return;
    uint32_t last[2 * RUN];
    void *place = to.frame.as[form] + ((size_t)to.y * to.frame_width + to.x) * sr_pixel_bytes(form);
    uint32_t *out = to.count == RUN ? place : last;
    if (form == SR_LINEAR_HALF)
        pack_light(pixels, matter, out, how);
    else if (how.transparent)
        pack(pixels, out, to.x, to.y, how, true, form);
    else
        pack(pixels, out, to.x, to.y, how, false, form);
    if (out == last)
        memcpy(place, last, to.count * sr_pixel_bytes(form));
}

SR_PUBLIC_KERNEL(sr_post_encode,
                 (const sr_layer *light, const sr_layer *matter, sr_encoding how, sr_frame_forms frame,
                  int frame_width),
                 (light, matter, how, frame, frame_width))
{
    const sr_rect rect = light->rect;
    for (int y = rect.y0; y < rect.y1; y++)
        for (int x = rect.x0; x < rect.x1; x += RUN) {
            run pixels, solid;
            const placing to = {frame, frame_width, x, y, sr_min_int(RUN, rect.x1 - x)};
            const float peak = split((const float *)sr_layer_at(light, x, y), &pixels);
            if (matter)
                split((const float *)sr_layer_at(matter, x, y), &solid);
            put_run(&pixels, matter ? &solid : NULL, how, to, SR_LINEAR_HALF);
            if (!frame.as[SR_SRGB8] && !frame.as[SR_SRGB16])
                continue;
            if (matter)
                encode_matter(&pixels, &solid, how.linear);
            tone_map(&pixels, peak, how.linear);
            put_run(&pixels, NULL, how, to, SR_SRGB8);
            put_run(&pixels, NULL, how, to, SR_SRGB16);
        }
}

void sr_post_repeat_row(sr_rect rect, sr_frame_forms frame, int frame_width)
{
    for (sr_pixels form = 0; form < SR_PIXEL_FORMS; form++) {
        if (!frame.as[form])
            continue;
        const size_t bytes = sr_pixel_bytes(form), stride = bytes * frame_width;
        uint8_t *first = frame.as[form] + rect.y0 * stride + rect.x0 * bytes;
        for (int y = 1; y < rect.y1 - rect.y0; y++)
            memcpy(first + y * stride, first, (rect.x1 - rect.x0) * bytes);
    }
}
