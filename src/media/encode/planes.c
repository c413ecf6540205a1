#include "media/encode/planes.h"

#include "base/maths.h"
#include "base/pixels.h"

#include <endian.h>
#include <libavutil/pixdesc.h>
#include <string.h>

enum { BAND_ROWS = 32, PLANES = 4 };

/* A row of each plane; NULL for those that the picture lacks. */
typedef struct {
    void *plane[PLANES];
    const int *strides; /* to the second rows, where two share a row of chroma */
} rows;

/* Red is the low byte. Whole words vectorise better than interleaved bytes do. */
SR_INLINE uint32_t pixel_at(const uint8_t *row, size_t x)
{
    uint32_t word;
    memcpy(&word, row + 4 * x, sizeof word);
    return le32toh(word);
}

/* The weights here and below are BT.709's, times 65536 and times 219/255 for luma or 224/255 for chroma. */
SR_KERNEL(byte_luma_row, (uint8_t *restrict luma, const uint8_t *restrict row, size_t width), (luma, row, width))
{
    for (size_t x = 0; x < width; x++) {
        const uint32_t pixel = pixel_at(row, x);
        const uint32_t weighted = 11966 * (pixel & 0xff) + 40254 * (pixel >> 8 & 0xff) + 4064 * (pixel >> 16 & 0xff);
        luma[x] = (uint8_t)((weighted + (16 << 16) + (1 << 15)) >> 16);
    }
}

/* Sums the masked channels of two rows, 1:2:1 about the column `x`: eight times their mean. */
SR_INLINE uint32_t neighbourhood(const uint8_t *upper, const uint8_t *lower, size_t left, size_t x, uint32_t mask)
{
    return (pixel_at(upper, left) & mask) + 2 * (pixel_at(upper, x) & mask) + (pixel_at(upper, x + 1) & mask) +
           (pixel_at(lower, left) & mask) + 2 * (pixel_at(lower, x) & mask) + (pixel_at(lower, x + 1) & mask);
}

SR_INLINE void byte_chroma_at(uint8_t *cb, uint8_t *cr, const uint8_t *upper, const uint8_t *lower, size_t left,
                              size_t x)
{
    const uint32_t red_and_blue = neighbourhood(upper, lower, left, x, 0x00ff00ff);
    const int32_t green = (int32_t)(neighbourhood(upper, lower, left, x, 0x0000ff00) >> 8);
    const int32_t red = (int32_t)(red_and_blue & 0xffff) - green, blue = (int32_t)(red_and_blue >> 16) - green;
    const int32_t middle = (128 << 19) + (1 << 18);
    *cb = (uint8_t)((middle + 28784 * blue - 6596 * red) >> 19);
    *cr = (uint8_t)((middle + 28784 * red - 2639 * blue) >> 19);
}

/* A sample sited left lies on an even column, halfway between two rows. */
SR_KERNEL(byte_chroma_row,
          (uint8_t *restrict cb, uint8_t *restrict cr, const uint8_t *upper, const uint8_t *lower, size_t samples),
          (cb, cr, upper, lower, samples))
{
    byte_chroma_at(cb, cr, upper, lower, 0, 0);
    for (size_t i = 1; i < samples; i++)
        byte_chroma_at(cb + i, cr + i, upper, lower, 2 * i - 1, 2 * i);
}

SR_KERNEL(byte_alpha_row, (uint8_t *restrict alpha, const uint8_t *restrict row, size_t width), (alpha, row, width))
{
    for (size_t x = 0; x < width; x++)
        alpha[x] = (uint8_t)(pixel_at(row, x) >> 24);
}

static void yuv420_rows(rows to, const void *from, size_t width)
{
    const uint8_t *upper = from, *lower = upper + 4 * width;
    for (ptrdiff_t i = 0; i < 2; i++) {
        byte_luma_row((uint8_t *)to.plane[0] + i * to.strides[0], i ? lower : upper, width);
        if (to.plane[3])
            byte_alpha_row((uint8_t *)to.plane[3] + i * to.strides[3], i ? lower : upper, width);
    }
    byte_chroma_row(to.plane[1], to.plane[2], upper, lower, width / 2);
}

#define RED_WEIGHT 0.2126f
#define BLUE_WEIGHT 0.0722f

SR_INLINE float luma_of(float r, float g, float b)
{
    return g + RED_WEIGHT * (r - g) + BLUE_WEIGHT * (b - g);
}

SR_INLINE uint16_t luma_code(float luma)
{
    return (uint16_t)(int32_t)(64.5f + luma * (876.0f / UINT16_MAX));
}

SR_INLINE uint16_t chroma_code(float difference, float weight)
{
    return (uint16_t)(int32_t)(512.5f + difference * (448.0f / UINT16_MAX / (1 - weight)));
}

SR_KERNEL(yuva444_row, (rows to, const void *from, size_t width), (to, from, width))
{
    const uint16_t *row = from;
    uint16_t *y = to.plane[0], *cb = to.plane[1], *cr = to.plane[2], *alpha = to.plane[3];
    SR_INDEPENDENT
    for (size_t x = 0; x < width; x++) {
        const float r = row[4 * x], g = row[4 * x + 1], b = row[4 * x + 2], luma = luma_of(r, g, b);
        y[x] = luma_code(luma);
        cb[x] = chroma_code(b - luma, BLUE_WEIGHT);
        cr[x] = chroma_code(r - luma, RED_WEIGHT);
        alpha[x] = (uint16_t)(int32_t)(0.5f + (float)row[4 * x + 3] * (1023.0f / UINT16_MAX));
    }
}

/* Weighs three neighbours 1:2:1, in their row and in the one that lies `down` samples on. */
SR_INLINE float mean_of(const uint16_t *left, const uint16_t *middle, size_t down)
{
    return (float)(left[0] + 2 * middle[0] + middle[4] + left[down] + 2 * middle[down] + middle[down + 4]) / 8;
}

SR_INLINE void chroma_at(uint16_t *cb, uint16_t *cr, const uint16_t *left, const uint16_t *middle, size_t down)
{
    const float r = mean_of(left, middle, down), g = mean_of(left + 1, middle + 1, down),
                b = mean_of(left + 2, middle + 2, down), luma = luma_of(r, g, b);
    *cb = chroma_code(b - luma, BLUE_WEIGHT);
    *cr = chroma_code(r - luma, RED_WEIGHT);
}

SR_INLINE void word_luma_row(uint16_t *y, const uint16_t *row, size_t width)
{
    SR_INDEPENDENT
    for (size_t x = 0; x < width; x++)
        y[x] = luma_code(luma_of(row[4 * x], row[4 * x + 1], row[4 * x + 2]));
}

SR_INLINE void word_chroma_row(uint16_t *cb, uint16_t *cr, const uint16_t *row, size_t down, size_t width)
{
    chroma_at(cb, cr, row, row, down);
    SR_INDEPENDENT
    for (size_t i = 1; i < width / 2; i++)
        chroma_at(cb + i, cr + i, row + 8 * i - 4, row + 8 * i, down);
}

SR_KERNEL(yuv422_row, (rows to, const void *from, size_t width), (to, from, width))
{
    word_luma_row(to.plane[0], from, width);
    word_chroma_row(to.plane[1], to.plane[2], from, 0, width);
}

SR_KERNEL(word_yuv420_rows, (rows to, const void *from, size_t width), (to, from, width))
{
    word_luma_row(to.plane[0], from, width);
    word_luma_row((uint16_t *)to.plane[0] + to.strides[0] / 2, (const uint16_t *)from + 4 * width, width);
    word_chroma_row(to.plane[1], to.plane[2], from, 4 * width, width);
}

SR_KERNEL(gbr_row, (rows to, const void *from, size_t width), (to, from, width))
{
    static const int channel_of_plane[PLANES] = {1, 2, 0, 3};
    for (int i = 0; i < PLANES && to.plane[i]; i++) {
        const uint16_t *restrict samples = (const uint16_t *)from + channel_of_plane[i];
        uint16_t *restrict plane = to.plane[i];
        for (size_t x = 0; x < width; x++)
            plane[x] = samples[4 * x];
    }
}

SR_KERNEL(bgra_row, (rows to, const void *from, size_t width), (to, from, width))
{
    const uint8_t *restrict row = from;
    uint8_t *restrict out = to.plane[0];
    for (size_t x = 0; x < width; x++) {
        out[4 * x] = row[4 * x + 2];
        out[4 * x + 1] = row[4 * x + 1];
        out[4 * x + 2] = row[4 * x];
        out[4 * x + 3] = row[4 * x + 3];
    }
}

static const struct {
    void (*convert_row)(rows to, const void *from, size_t width);
    sr_pixels pixels;
} converters[] = {
    [AV_PIX_FMT_YUV420P] = {yuv420_rows, SR_SRGB8},
    [AV_PIX_FMT_YUVA420P] = {yuv420_rows, SR_SRGB8},
    [AV_PIX_FMT_BGR0] = {bgra_row, SR_SRGB8},
    [AV_PIX_FMT_BGRA] = {bgra_row, SR_SRGB8},
    [AV_PIX_FMT_YUV422P10] = {yuv422_row, SR_SRGB16},
    [AV_PIX_FMT_YUVA444P10] = {yuva444_row, SR_SRGB16},
    [AV_PIX_FMT_GBRP16] = {gbr_row, SR_SRGB16},
    [AV_PIX_FMT_GBRAP16] = {gbr_row, SR_SRGB16},
    [AV_PIX_FMT_YUV420P10] = {word_yuv420_rows, SR_SRGB16},
};

typedef struct {
    const uint8_t *rgba;
    const AVFrame *picture;
} plane_conversion;

static void convert_band(void *context, size_t band, int worker)
{
    (void)worker;
    const plane_conversion *job = context;
    const AVFrame *picture = job->picture;
    const size_t width = (size_t)picture->width, stride = width * sr_pixel_bytes(converters[picture->format].pixels);
    const int top = (int)band * BAND_ROWS, bottom = sr_min_int(top + BAND_ROWS, picture->height);
    const int shift = av_pix_fmt_desc_get(picture->format)->log2_chroma_h;
    for (int y = top; y < bottom; y += 1 << shift) {
        rows to = {.strides = picture->linesize};
        for (int i = 0; i < PLANES && picture->data[i]; i++)
            to.plane[i] = picture->data[i] + (ptrdiff_t)(i == 1 || i == 2 ? y >> shift : y) * picture->linesize[i];
        converters[picture->format].convert_row(to, job->rgba + stride * y, width);
    }
}

void sr_planes_fill(const uint8_t *rgba, AVFrame *picture, sr_pool *pool)
{
    plane_conversion job = {rgba, picture};
    sr_pool_for(pool, (size_t)(picture->height + BAND_ROWS - 1) / BAND_ROWS, convert_band, &job);
}
