#include "media/planes.h"

#include "base/maths.h"
#include "base/pixels.h"

enum { BAND_ROWS = 32, PLANES = 4 };

/* A row of each plane; NULL for those that the picture lacks. */
typedef struct {
    void *plane[PLANES];
} rows;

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

/* Weighs three neighbours 1:2:1. */
SR_INLINE void chroma_at(uint16_t *cb, uint16_t *cr, const uint16_t *left, const uint16_t *middle,
                         const uint16_t *right)
{
    const float r = (float)(left[0] + 2 * middle[0] + right[0]) / 4,
                g = (float)(left[1] + 2 * middle[1] + right[1]) / 4,
                b = (float)(left[2] + 2 * middle[2] + right[2]) / 4, luma = luma_of(r, g, b);
    *cb = chroma_code(b - luma, BLUE_WEIGHT);
    *cr = chroma_code(r - luma, RED_WEIGHT);
}

SR_KERNEL(yuv422_row, (rows to, const void *from, size_t width), (to, from, width))
{
    const uint16_t *row = from;
    uint16_t *y = to.plane[0], *cb = to.plane[1], *cr = to.plane[2];
    SR_INDEPENDENT
    for (size_t x = 0; x < width; x++)
        y[x] = luma_code(luma_of(row[4 * x], row[4 * x + 1], row[4 * x + 2]));
    chroma_at(cb, cr, row, row, row + 4);
    SR_INDEPENDENT
    for (size_t i = 1; i < width / 2; i++)
        chroma_at(cb + i, cr + i, row + 8 * i - 4, row + 8 * i, row + 8 * i + 4);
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

typedef struct {
    void (*convert_row)(rows to, const void *from, size_t width);
    sr_pixels pixels;
    const uint8_t *rgba;
    const AVFrame *picture;
} conversion;

static void convert_band(void *context, size_t band, int worker)
{
    (void)worker;
    const conversion *job = context;
    const AVFrame *picture = job->picture;
    const size_t width = (size_t)picture->width;
    const int top = (int)band * BAND_ROWS, bottom = sr_min_int(top + BAND_ROWS, picture->height);
    for (int y = top; y < bottom; y++) {
        rows to = {0};
        for (int i = 0; i < PLANES && picture->data[i]; i++)
            to.plane[i] = picture->data[i] + (ptrdiff_t)y * picture->linesize[i];
        job->convert_row(to, job->rgba + sr_pixel_bytes(job->pixels) * width * y, width);
    }
}

static void convert(conversion job, sr_pool *pool)
{
    sr_pool_for(pool, (size_t)(job.picture->height + BAND_ROWS - 1) / BAND_ROWS, convert_band, &job);
}

void sr_rgba16_to_yuva444(const uint8_t *rgba, AVFrame *picture, sr_pool *pool)
{
    convert((conversion){yuva444_row, SR_SRGB16, rgba, picture}, pool);
}

void sr_rgba16_to_yuv422(const uint8_t *rgba, AVFrame *picture, sr_pool *pool)
{
    convert((conversion){yuv422_row, SR_SRGB16, rgba, picture}, pool);
}

void sr_rgba16_to_gbr(const uint8_t *rgba, AVFrame *picture, sr_pool *pool)
{
    convert((conversion){gbr_row, SR_SRGB16, rgba, picture}, pool);
}

void sr_rgba_to_bgra(const uint8_t *rgba, AVFrame *picture, sr_pool *pool)
{
    convert((conversion){bgra_row, SR_SRGB8, rgba, picture}, pool);
}
