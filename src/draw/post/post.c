#include "draw/post/post.h"

#include "base/half.h"
#include "draw/image/cubic.h"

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

/* Pixels are paired four apart, so that no shuffle crosses the middle of a vector. The shuffles that compilers choose
 * for a plain loop do, and take four times as long. */
SR_INLINE void split(const sr_rgba *restrict light, run *restrict out)
{
    for (int i = 0; i < RUN; i += 8) {
        sr_rgba_pair in[4];
        for (int k = 0; k < 4; k++)
            in[k] = __builtin_shufflevector(light[i + k], light[i + k + 4], 0, 1, 2, 3, 4, 5, 6, 7);
        const sr_rgba_pair halves[2][2] = {{__builtin_shufflevector(in[0], in[1], 0, 1, 8, 9, 4, 5, 12, 13),
                                            __builtin_shufflevector(in[2], in[3], 0, 1, 8, 9, 4, 5, 12, 13)},
                                           {__builtin_shufflevector(in[0], in[1], 2, 3, 10, 11, 6, 7, 14, 15),
                                            __builtin_shufflevector(in[2], in[3], 2, 3, 10, 11, 6, 7, 14, 15)}};
        for (int c = 0; c < 4; c += 2) {
            const sr_rgba_pair a = halves[c / 2][0], b = halves[c / 2][1];
            *(sr_rgba_pair *)&out->channel[c][i] = __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14);
            *(sr_rgba_pair *)&out->channel[c + 1][i] = __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
        }
    }
}

/* Keeps colours within range, and returns the brightest. What is not a number counts as dark. Floats that are not
 * negative are ordered as their bits are, and integers are compared in one step. */
SR_INLINE float limit(run *restrict out)
{
    int32_t peak = 0;
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < RUN; i++) {
            const int32_t light = sr_max_int((int32_t)sr_bits(out->channel[c][i]), 0);
            out->channel[c][i] = sr_from_bits((uint32_t)light);
            peak = sr_max_int(peak, light);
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

/* Dither is a lattice that spreads its values evenly over any small patch. It holds still, so encoders keep it cheaply.
 */
#define LATTICE_ACROSS 0xc13fa9a9U
#define LATTICE_DOWN 0x91e10da5U

/* A developed run: `pixels` itself, or a share of the way from it to another. */
typedef struct {
    const run *pixels, *toward;
    float share;
} developed;

SR_INLINE float channel_of(developed from, int c, int i)
{
    const float own = from.pixels->channel[c][i];
    return from.toward ? sr_lerp(own, from.toward->channel[c][i], from.share) : own;
}

/* Takes a run to either depth of sRGB. */
SR_INLINE void pack(developed from, uint32_t *restrict out, const uint32_t *restrict columns, int y, sr_encoding how,
                    bool transparent, sr_pixels form)
{
    const float scale = form == SR_SRGB8 ? 1 : 257, top = 255 * scale;
    const float noise_scale = how.dither && form == SR_SRGB8 ? 0.96f * 0x1p-24f : 0,
                least_alpha = how.premultiplied ? top : 0.01f;
    SR_INDEPENDENT
    for (int i = 0; i < RUN; i++) {
        const uint32_t lattice = columns[i] + (uint32_t)y * LATTICE_DOWN;
        float r = channel_of(from, 0, i) * scale, g = channel_of(from, 1, i) * scale,
              b = channel_of(from, 2, i) * scale;
        const float rounding = 0.5f + (float)((int32_t)lattice >> 8) * noise_scale;
        int32_t alpha = (int32_t)top;
        if (transparent) {
            /* Glow covers nothing, yet must survive in a format whose colour cannot exceed its alpha. */
            const float exact = sr_lerp(sr_max(sr_max(r, g), b), top, sr_clamp(from.pixels->channel[3][i], 0, 1));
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
    const uint32_t *lattice; /* its part that depends on x */
    int frame_width, x, y, count;
} placing;

SR_INLINE void put_run(developed from, const run *restrict matter, sr_encoding how, placing to, sr_pixels form)
{
    if (!to.frame.as[form])
        return;
    uint32_t last[2 * RUN];
    void *place = to.frame.as[form] + ((size_t)to.y * to.frame_width + to.x) * sr_pixel_bytes(form);
    /* A tile's rows are too short for the processor to learn where the next one is. */
    for (size_t byte = 0; byte < RUN * sr_pixel_bytes(form); byte += 64)
        __builtin_prefetch((uint8_t *)place + 2 * sr_pixel_bytes(form) * to.frame_width + byte, 1);
    uint32_t *out = to.count == RUN ? place : last;
    if (form == SR_LINEAR_HALF)
        pack_light(from.pixels, matter, out, how);
    else if (how.transparent)
        pack(from, out, to.lattice, to.y, how, true, form);
    else
        pack(from, out, to.lattice, to.y, how, false, form);
    if (out == last)
        memcpy(place, last, to.count * sr_pixel_bytes(form));
}

SR_INLINE void encode_run(run *restrict pixels, const sr_layer *matter, sr_encoding how, placing to)
{
    run solid;
    const float peak = limit(pixels);
    if (matter) {
        split(sr_layer_at(matter, to.x, to.y), &solid);
        limit(&solid);
    }
    put_run((developed){pixels}, matter ? &solid : NULL, how, to, SR_LINEAR_HALF);
    if (!to.frame.as[SR_SRGB8] && !to.frame.as[SR_SRGB16])
        return;
    if (matter)
        encode_matter(pixels, &solid, how.linear);
    tone_map(pixels, peak, how.linear);
    put_run((developed){pixels}, NULL, how, to, SR_SRGB8);
    put_run((developed){pixels}, NULL, how, to, SR_SRGB16);
}

enum { RUNS = SR_TILE_WIDTH / RUN, TAPS = 4 };
_Static_assert((int)SR_TILE_WIDTH <= SR_STRIP, "a tile's row is widened at once");

/* One column of runs of the halo: the four rows about the pixels in hand, widened. Row n is at n & 3. */
typedef struct {
    run light[TAPS];
    run steps[TAPS]; /* over the background, and tone-mapped */
    int mapped;      /* the row past the last of those */
    bool straight;   /* whether the middle two can be joined by a line */
} halo_column;

SR_INLINE void widen_halo(halo_column *columns, const sr_halo *halo, int row, sr_rect rect,
                          const sr_cubic_filter *cubic)
{
    _Alignas(64) sr_rgba wide[SR_TILE_WIDTH + 2 * SR_MAX_PHASES];
    sr_widen_row(wide + SR_MAX_PHASES, halo->light, row, rect.x0, rect.x1, cubic);
    for (int x = rect.x1 - rect.x0; x % RUN; x++)
        wide[SR_MAX_PHASES + x] = (sr_rgba){0};
    for (int x = 0; x < rect.x1 - rect.x0; x += RUN)
        split(wide + SR_MAX_PHASES + x, &columns[x / RUN].light[row & 3]);
}

SR_INLINE void add_halo(run *restrict pixels, const halo_column *restrict column, int first, const float *weight)
{
    const run *a = &column->light[first & 3], *b = &column->light[(first + 1) & 3],
              *c = &column->light[(first + 2) & 3], *d = &column->light[(first + 3) & 3];
    const float w0 = weight[0], w1 = weight[1], w2 = weight[2], w3 = weight[3];
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < RUN; i++)
            pixels->channel[k][i] +=
                (a->channel[k][i] * w0 + b->channel[k][i] * w1) + (c->channel[k][i] * w2 + d->channel[k][i] * w3);
}

SR_INLINE bool is_background(const sr_rgba *light, int count, sr_rgba background)
{
    if (count < 2 || light[0][0] != background[0] || light[count - 1][0] != background[0])
        return false;
    sr_rgba_pair_bits differ = {0};
    for (int i = 0; i < count; i += 2)
        differ |= *(const sr_rgba_pair *)(light + sr_min_int(i, count - 2)) != SR_PAIR_OF(background, background);
    int32_t any = 0;
    for (int i = 0; i < 8; i++)
        any |= differ[i];
    return !any;
}

/* Tone-maps the rows from `first` that are not yet so. A line strays from a curve by an eighth of its second
 * difference, which must come to under a quarter of a step. */
SR_INLINE bool is_straight(halo_column *column, int first, sr_rgba background, bool linear)
{
    if (column->mapped == first + TAPS)
        return column->straight;
    for (int row = sr_max_int(column->mapped, first); row < first + TAPS; row++) {
        run *steps = &column->steps[row & 3];
        for (int i = 0; i < RUN; i++) {
            for (int k = 0; k < 3; k++)
                steps->channel[k][i] = background[k] + column->light[row & 3].channel[k][i];
            steps->channel[3][i] = background[3];
        }
        tone_map(steps, limit(steps), linear);
    }
    column->mapped = first + TAPS;
    const run *a = &column->steps[first & 3], *b = &column->steps[(first + 1) & 3],
              *c = &column->steps[(first + 2) & 3], *d = &column->steps[(first + 3) & 3];
    int bent = 0;
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < RUN; i++) {
            const float rise = c->channel[k][i] - b->channel[k][i];
            bent |=
                fabsf(b->channel[k][i] - a->channel[k][i] - rise) + fabsf(d->channel[k][i] - c->channel[k][i] - rise) >
                2;
        }
    return column->straight = !bent;
}

SR_PUBLIC_KERNEL(sr_post_encode,
                 (const sr_layer *light, const sr_layer *matter, const sr_halo *halo, sr_encoding how,
                  sr_frame_forms frame, int frame_width),
                 (light, matter, halo, how, frame, frame_width))
{
    const sr_rect rect = light->rect;
    const int level = halo ? halo->level : 1;
    const bool interpolates = halo && halo->interpolates && !matter && frame.as[SR_SRGB8];
    _Alignas(64) uint32_t lattice[SR_TILE_WIDTH];
    for (int i = 0; i < SR_TILE_WIDTH; i++)
        lattice[i] = (uint32_t)(rect.x0 + i) * LATTICE_ACROSS;
    sr_cubic_filter cubic;
    sr_cubic_filter_start(&cubic, level);
    halo_column columns[RUNS];
    int widened = sr_first_tap(rect.y0, level);
    for (int i = 0; i < RUNS; i++)
        columns[i].mapped = widened;
    for (int y = rect.y0; y < rect.y1; y++) {
        const int first = sr_first_tap(y, level), phase = sr_phase_of(y, level);
        for (; halo && widened < first + TAPS; widened++)
            widen_halo(columns, halo, widened, rect, &cubic);
        for (int x = rect.x0; x < rect.x1; x += RUN) {
            run pixels;
            placing to = {frame, lattice + (x - rect.x0), frame_width, x, y, sr_min_int(RUN, rect.x1 - x)};
            halo_column *column = &columns[(x - rect.x0) / RUN];
            const sr_rgba *own = sr_layer_at(light, x, y);
            if (interpolates && (!light->stride || is_background(own, to.count, halo->background)) &&
                is_straight(column, first, halo->background, how.linear)) {
                const float share = ((float)phase + 0.5f) / (float)(1 << level);
                put_run((developed){&column->steps[(first + 1) & 3], &column->steps[(first + 2) & 3], share}, NULL, how,
                        to, SR_SRGB8);
                if (!frame.as[SR_SRGB16] && !frame.as[SR_LINEAR_HALF])
                    continue;
                to.frame.as[SR_SRGB8] = NULL;
            }
            split(own, &pixels);
            if (halo)
                add_halo(&pixels, column, first, cubic.weight[phase]);
            encode_run(&pixels, matter, how, to);
        }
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
