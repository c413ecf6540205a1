#include "base/hash.h"
#include "media/encode/planes.h"

#include <criterion/criterion.h>

enum { WIDTH = 202, HEIGHT = 70 };

static uint8_t rgba[HEIGHT][WIDTH][4];

static AVFrame *converted(void)
{
    AVFrame *picture = av_frame_alloc();
    picture->width = WIDTH;
    picture->height = HEIGHT;
    picture->format = AV_PIX_FMT_YUV420P;
    cr_assert_eq(av_frame_get_buffer(picture, 0), 0);
    sr_pool *pool = sr_pool_new(3);
    sr_planes_fill((const uint8_t *)rgba, picture, pool);
    sr_pool_free(&pool);
    return picture;
}

/* ITU-R BT.709, items 3.2 to 3.4. */
static double exact(int plane, int x, int y)
{
    const uint8_t *pixel = rgba[y][x < 0 ? 0 : x];
    const double red = pixel[0] / 255.0, green = pixel[1] / 255.0, blue = pixel[2] / 255.0;
    const double luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    return plane == 0 ? 16 + 219 * luma : 128 + 224 * (plane == 1 ? (blue - luma) / 1.8556 : (red - luma) / 1.5748);
}

static double sited_left(int plane, int x, int y)
{
    double sum = 0;
    for (int row = y; row < y + 2; row++)
        sum += exact(plane, x - 1, row) + 2 * exact(plane, x, row) + exact(plane, x + 1, row);
    return sum / 8;
}

Test(yuv, every_sample_is_the_standard_s_value_rounded)
{
    for (uint32_t i = 0; i < sizeof rgba; i++)
        ((uint8_t *)rgba)[i] = (uint8_t)sr_hash(3, i);
    AVFrame *picture = converted();
    for (int plane = 0; plane < 3; plane++)
        for (int y = 0, step = plane ? 2 : 1; y < HEIGHT; y += step)
            for (int x = 0; x < WIDTH; x += step) {
                const int sample = picture->data[plane][y / step * picture->linesize[plane] + x / step];
                cr_assert_float_eq(sample, plane ? sited_left(plane, x, y) : exact(0, x, y), 0.505);
            }
    av_frame_free(&picture);
}
