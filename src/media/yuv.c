#include "media/yuv.h"

#include "base/maths.h"

#include <endian.h>
#include <string.h>

enum { BAND_ROWS = 32 };

/* Red is the low byte. Whole words vectorise better than interleaved bytes do. */
SR_INLINE uint32_t pixel_at(const uint8_t *row, size_t x)
{
    uint32_t word;
    memcpy(&word, row + 4 * x, sizeof word);
    return le32toh(word);
}

/* The weights here and below are BT.709's, times 65536 and times 219/255 for luma or 224/255 for chroma. */
SR_KERNEL(convert_luma, (uint8_t *restrict luma, const uint8_t *restrict row, size_t width), (luma, row, width))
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

SR_INLINE void chroma_at(uint8_t *cb, uint8_t *cr, const uint8_t *upper, const uint8_t *lower, size_t left, size_t x)
{
    const uint32_t red_and_blue = neighbourhood(upper, lower, left, x, 0x00ff00ff);
    const int32_t green = (int32_t)(neighbourhood(upper, lower, left, x, 0x0000ff00) >> 8);
    const int32_t red = (int32_t)(red_and_blue & 0xffff) - green, blue = (int32_t)(red_and_blue >> 16) - green;
    const int32_t middle = (128 << 19) + (1 << 18);
    *cb = (uint8_t)((middle + 28784 * blue - 6596 * red) >> 19);
    *cr = (uint8_t)((middle + 28784 * red - 2639 * blue) >> 19);
}

/* A sample sited left lies on an even column, halfway between two rows. */
SR_KERNEL(convert_chroma,
          (uint8_t *restrict cb, uint8_t *restrict cr, const uint8_t *upper, const uint8_t *lower, size_t samples),
          (cb, cr, upper, lower, samples))
{
    chroma_at(cb, cr, upper, lower, 0, 0);
    for (size_t i = 1; i < samples; i++)
        chroma_at(cb + i, cr + i, upper, lower, 2 * i - 1, 2 * i);
}

typedef struct {
    const uint8_t *rgba;
    AVFrame *picture;
} conversion;

static uint8_t *plane_row(const AVFrame *picture, int plane, int y)
{
    return picture->data[plane] + (ptrdiff_t)y * picture->linesize[plane];
}

static void convert_band(void *context, size_t band, int worker)
{
    (void)worker;
    const conversion *job = context;
    const AVFrame *picture = job->picture;
    const size_t width = (size_t)picture->width;
    const int top = (int)band * BAND_ROWS, bottom = sr_min_int(top + BAND_ROWS, picture->height);
    for (int y = top; y < bottom; y += 2) {
        const uint8_t *upper = job->rgba + 4 * width * y, *lower = upper + 4 * width;
        convert_luma(plane_row(picture, 0, y), upper, width);
        convert_luma(plane_row(picture, 0, y + 1), lower, width);
        convert_chroma(plane_row(picture, 1, y / 2), plane_row(picture, 2, y / 2), upper, lower, width / 2);
    }
}

void sr_rgba_to_yuv420(const uint8_t *rgba, AVFrame *picture, sr_pool *pool)
{
    conversion job = {rgba, picture};
    sr_pool_for(pool, (size_t)(picture->height + BAND_ROWS - 1) / BAND_ROWS, convert_band, &job);
}
