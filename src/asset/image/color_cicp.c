/* Wide gamuts and high dynamic range, as video tags them, through zimg. It has no tone curve, so that is here. */
#include "asset/image/color.h"

#include "base/kernel.h"
#include "base/lazy.h"
#include "base/maths.h"

#include <stdlib.h>
#include <zimg.h>

#define ZIMG_FILE "libzimg.so.2"
#define ZIMG(name) SR_LAZY(ZIMG_FILE, name)

/* ITU-R BT.2408 puts diffuse white at 203 nits, and takes HLG as a 1,000-nit display shows it. */
enum { WHITE_NITS = 203, USUAL_PEAK_NITS = 1000, SPAN = 1024 };

/* Light up to this share of diffuse white, which takes in faces, is left as it is. */
#define KNEE 0.5f

typedef float span[3][SPAN];

typedef struct {
    _Alignas(64) span signal, light;
    zimg_filter_graph *decode, *encode; /* to linear BT.709 with white at 1, and from it */
    void *scratch;
    float peak; /* in whites */
    bool deep;
} converter;

/* Scales the three channels alike, which keeps the hue. Above the knee, Reinhard's curve takes the peak to 1. */
SR_KERNEL(tone_map, (float *restrict red, float *restrict green, float *restrict blue, float peak),
          (red, green, blue, peak))
{
    const float bend = peak > 1 ? 1 / (1 - KNEE) - 1 / (peak - KNEE) : 0;
    for (int i = 0; i < SPAN; i++) {
        const float most = sr_max(sr_max(red[i], green[i]), sr_max(blue[i], KNEE)), over = most - KNEE;
        const float gain = (KNEE + over / (1 + bend * over)) / most;
        red[i] = sr_clamp(red[i] * gain, 0, 1);
        green[i] = sr_clamp(green[i] * gain, 0, 1);
        blue[i] = sr_clamp(blue[i] * gain, 0, 1);
    }
}

static void run(const zimg_filter_graph *graph, span from, span to, void *scratch)
{
    zimg_image_buffer_const source = {ZIMG_API_VERSION};
    zimg_image_buffer target = {ZIMG_API_VERSION};
    for (int channel = 0; channel < 3; channel++) {
        source.plane[channel].data = from[channel];
        target.plane[channel].data = to[channel];
    }
    ZIMG(zimg_filter_graph_process)(graph, &source, &target, scratch, NULL, NULL, NULL, NULL);
}

#define CONVERT_SPAN(type, white)                                                                          \
    do {                                                                                                   \
        __typeof__(type) *rgba = (type *)pixels + 4 * first;                                               \
        for (size_t i = 0; i < length; i++)                                                                \
            for (int channel = 0; channel < 3; channel++)                                                  \
                self->signal[channel][i] = (float)rgba[4 * i + channel] * (1.0f / (white));                \
        convert_span(self);                                                                                \
        for (size_t i = 0; i < length; i++)                                                                \
            for (int channel = 0; channel < 3; channel++)                                                  \
                rgba[4 * i + channel] = (type)(sr_clamp(self->signal[channel][i], 0, 1) * (white) + 0.5f); \
    } while (0)

static void convert_span(converter *self)
{
    run(self->decode, self->signal, self->light, self->scratch);
    tone_map(self->light[0], self->light[1], self->light[2], self->peak);
    run(self->encode, self->light, self->signal, self->scratch);
}

SR_KERNEL(apply, (void *state, void *pixels, size_t count), (state, pixels, count))
{
    converter *self = state;
    for (size_t first = 0; first < count; first += SPAN) {
        const size_t length = count - first < SPAN ? count - first : SPAN;
        if (self->deep)
            CONVERT_SPAN(uint16_t, UINT16_MAX);
        else
            CONVERT_SPAN(uint8_t, UINT8_MAX);
    }
}

static void release(void *state)
{
    converter *self = state;
    ZIMG(zimg_filter_graph_free)(self->decode);
    ZIMG(zimg_filter_graph_free)(self->encode);
    free(self->scratch);
    free(self);
}

static zimg_image_format format_of(int primaries, int transfer)
{
    zimg_image_format format;
    ZIMG(zimg_image_format_default)(&format, ZIMG_API_VERSION);
    format.width = SPAN;
    format.height = 1;
    format.pixel_type = ZIMG_PIXEL_FLOAT;
    format.color_family = ZIMG_COLOR_RGB;
    format.matrix_coefficients = ZIMG_MATRIX_RGB;
    format.color_primaries = primaries;
    format.transfer_characteristics = transfer;
    return format;
}

/* Raises `scratch_bytes` to what the graph needs. */
static zimg_filter_graph *build(zimg_image_format from, zimg_image_format to, size_t *scratch_bytes)
{
    zimg_graph_builder_params params;
    ZIMG(zimg_graph_builder_params_default)(&params, ZIMG_API_VERSION);
    params.nominal_peak_luminance = WHITE_NITS;
    /* Its shortcut applies HLG's system gamma to each channel and not to luminance, which oversaturates. */
    params.allow_approximate_gamma = (char)(from.transfer_characteristics != ZIMG_TRANSFER_ARIB_B67);
    zimg_filter_graph *graph = ZIMG(zimg_filter_graph_build)(&from, &to, &params);
    size_t bytes = 0;
    if (graph && ZIMG(zimg_filter_graph_get_tmp_size)(graph, &bytes) == 0 && bytes > *scratch_bytes)
        *scratch_bytes = bytes;
    return graph;
}

bool sr_cicp_transform_init(sr_color_transform *self, const sr_color_tags *tags, bool deep, sr_error *error)
{
    const bool pq = tags->transfer == ZIMG_TRANSFER_ST2084, hdr = pq || tags->transfer == ZIMG_TRANSFER_ARIB_B67;
    const bool linear = tags->transfer == ZIMG_TRANSFER_LINEAR, srgb = tags->transfer == ZIMG_TRANSFER_IEC_61966_2_1;
    /* Players and editors show the primaries of standard definition as BT.709's. */
    const bool wide = tags->primaries >= ZIMG_PRIMARIES_FILM && tags->primaries <= ZIMG_PRIMARIES_ST432_1;
    if (!hdr && !linear && !wide)
        return true;
    if (!sr_lazy_load(ZIMG_FILE, error))
        return false;
    const int primaries = wide                                             ? tags->primaries
                          : hdr && tags->primaries != ZIMG_PRIMARIES_BT709 ? ZIMG_PRIMARIES_BT2020
                                                                           : ZIMG_PRIMARIES_BT709;
    /* The values of BT.709 video pass for sRGB's, so other video is given the values that it would have as BT.709. */
    const int shown = srgb || linear ? ZIMG_TRANSFER_IEC_61966_2_1 : ZIMG_TRANSFER_BT709;
    const double peak_nits = pq && tags->peak_nits > 0 ? tags->peak_nits : hdr ? USUAL_PEAK_NITS : WHITE_NITS;
    const zimg_image_format light = format_of(ZIMG_PRIMARIES_BT709, ZIMG_TRANSFER_LINEAR);

    converter *state = sr_alloc_aligned(sizeof *state);
    *state = (converter){.peak = (float)(peak_nits / WHITE_NITS), .deep = deep};
    *self = (sr_color_transform){state, apply, release};
    size_t scratch_bytes = 1;
    state->decode = build(format_of(primaries, hdr || linear ? tags->transfer : shown), light, &scratch_bytes);
    state->encode = build(light, format_of(ZIMG_PRIMARIES_BT709, shown), &scratch_bytes);
    state->scratch = sr_alloc_aligned(scratch_bytes);
    if (state->decode && state->encode)
        return true;
    sr_color_transform_release(self);
    return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "zimg has no way from primaries %d and transfer %d", primaries,
                   tags->transfer);
}
