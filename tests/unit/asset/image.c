#include "asset/image/image.h"
#include "base/hash.h"
#include "scratch.h"

#include <glob.h>
#include <zlib.h>

TestSuite(image, .init = enter_scratch, .fini = leave_scratch);

enum { WIDTH = 19, HEIGHT = 11, SAMPLES = WIDTH * HEIGHT * 4 };

static const sr_image *decode(sr_bytes bytes)
{
    return sr_image_decode(scratch.arena, bytes, "picture", (sr_where){"scene.yaml", 3, 7}, &scratch.error);
}

static const sr_image *must_decode(sr_bytes bytes)
{
    const sr_image *image = decode(bytes);
    cr_assert(image, "%s", scratch.error.message);
    return image;
}

/* Has ffmpeg write raw pixels in the format that the options and file name ask for. */
static sr_bytes encode(const void *pixels, size_t size, const char *layout, const char *options_and_name)
{
    write_file("in.raw", pixels, size);
    return RUN("ffmpeg -v error -y -f rawvideo -pix_fmt %s -s %dx%d -i in.raw %s && cat out.* && rm out.*", layout,
               WIDTH, HEIGHT, options_and_name);
}

static uint8_t *noise(size_t size)
{
    uint8_t *bytes = sr_arena_alloc(scratch.arena, size, 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)sr_hash(5, (uint32_t)i);
    return bytes;
}

Test(image, lossless_formats_give_back_their_bytes)
{
    const struct {
        const char *options;
        bool has_alpha;
    } cases[] = {
        {"out.png", true},  {"-pix_fmt rgb24 out.png", false},
        {"out.tiff", true}, {"-pix_fmt rgb24 -compression_algo lzw out.tiff", false},
        {"out.tga", true},  {"-pix_fmt bgr24 -rle 0 out.tga", false},
        {"out.bmp", true},  {"-pix_fmt bgr24 out.bmp", false},
        {"out.ppm", false}, {"-lossless 1 -pix_fmt bgra out.webp", true},
    };
    uint8_t *rgba = noise(SAMPLES);
    for (int i = 3; i < SAMPLES; i += 4)
        rgba[i] |= 1; /* WebP drops the colour of invisible pixels */
    for (size_t c = 0; c < SR_COUNT(cases); c++) {
        const sr_image *image = must_decode(encode(rgba, SAMPLES, "rgba", cases[c].options));
        cr_assert(image->width == WIDTH && image->height == HEIGHT);
        cr_assert_eq(image->has_alpha, cases[c].has_alpha, "%s", cases[c].options);
        for (int i = 0; i < SAMPLES; i++)
            cr_assert_eq(image->rgba[i], (i % 4 < 3 || cases[c].has_alpha ? rgba[i] : 255) * 257, "%s",
                         cases[c].options);
    }
}

Test(image, sixteen_bits_are_kept)
{
    const uint16_t *values = (const uint16_t *)noise(2 * SAMPLES);
    const char *const names[] = {"out.png", "out.tiff"};
    for (size_t n = 0; n < SR_COUNT(names); n++) {
        cr_assert_arr_eq(must_decode(encode(values, 2 * SAMPLES, "rgba64", names[n]))->rgba, values, 2 * SAMPLES);
        const sr_image *grey = must_decode(encode(values, SAMPLES / 2, "gray16", names[n]));
        for (int i = 0; i < SAMPLES; i++)
            cr_assert_eq(grey->rgba[i], i % 4 < 3 ? values[i / 4] : 65535);
    }
}

Test(image, lossy_formats_keep_a_flat_colour)
{
    const uint8_t colour[4] = {219, 36, 85, 255};
    uint8_t rgba[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        rgba[i] = colour[i % 4];
    const char *const options[] = {"-q:v 1 out.jpg", "-q:v 1 -s 32x16 -pix_fmt yuvj420p out.jpg", "out.webp",
                                   "-vf 'split[a][b];[a]palettegen[p];[b][p]paletteuse' out.gif"};
    for (size_t n = 0; n < SR_COUNT(options); n++) {
        const sr_image *image = must_decode(encode(rgba, SAMPLES, "rgba", options[n]));
        cr_assert_not(image->has_alpha);
        for (int i = 0; i < 4 * image->width * image->height; i++)
            cr_assert_leq(abs(image->rgba[i] / 257 - colour[i % 4]), 4, "%s: %d", options[n], image->rgba[i] / 257);
    }
}

/* One pixel, big-endian, laid out as TIFF 6.0 says. */
static sr_bytes tiff_pixel(const uint8_t rgba[4], uint16_t extra_samples)
{
    const uint16_t tags[][2] = {{256, 1}, {257, 1}, {258, 8}, {259, 1}, {262, 2},
                                {273, 8}, {277, 4}, {278, 1}, {279, 4}, {338, extra_samples}};
    const uint8_t head[] = {'M', 'M', 0, 42, 0, 0, 0, 12, rgba[0], rgba[1], rgba[2], rgba[3], 0, SR_COUNT(tags)};
    const size_t size = sizeof head + 12 * SR_COUNT(tags) + 4;
    uint8_t *file = memcpy(sr_arena_alloc(scratch.arena, size, 1), head, sizeof head);
    for (size_t i = 0; i < SR_COUNT(tags); i++) {
        const uint8_t entry[12] = {tags[i][0] >> 8, tags[i][0] & 255, 0, 3, 0, 0, 0, 1, 0, tags[i][1]};
        memcpy(file + sizeof head + 12 * i, entry, sizeof entry);
    }
    return (sr_bytes){file, size};
}

Test(image, associated_tiff_alpha_is_divided_out)
{
    const uint8_t stored[4] = {51, 17, 0, 51};
    const uint16_t straight[4] = {51 * 257, 17 * 257, 0, 51 * 257}, divided[4] = {65535, 65535 / 3, 0, 51 * 257};
    cr_assert_arr_eq(must_decode(tiff_pixel(stored, 2))->rgba, straight, sizeof straight);
    cr_assert_arr_eq(must_decode(tiff_pixel(stored, 1))->rgba, divided, sizeof divided);
}

Test(image, the_png_suite_reads_as_ffmpeg_reads_it)
{
    glob_t found;
    if (glob(SR_SOURCE_ROOT "/../shared/corpus/png/*/*.png", 0, NULL, &found) != 0)
        cr_skip_test("no corpus");
    for (size_t f = 0; f < found.gl_pathc; f++) {
        const char *path = found.gl_pathv[f];
        const sr_image *image = must_decode(read_file(path));
        const sr_bytes expected = RUN("ffmpeg -v error -i '%s' -f rawvideo -pix_fmt rgba -", path);
        cr_assert_eq(expected.size, 4 * (size_t)image->width * image->height);
        /* ffmpeg narrows 16 bits by way of YUV. */
        const int tolerance = strstr(path, "16.png") ? 2 * 257 : 0;
        for (size_t i = 0; i < expected.size; i++)
            cr_assert_leq(abs(image->rgba[i] - expected.data[i] * 257), tolerance, "%s, sample %zu", path, i);
    }
    globfree(&found);
}

Test(image, what_is_not_a_whole_image_is_refused)
{
    cr_assert_null(decode((sr_bytes){(const uint8_t *)"", 0}));
    expect_failure(SR_BAD_INPUT, "scene.yaml:3:7: \"picture\" is not an image");
    cr_assert_null(decode((sr_bytes){(const uint8_t *)"emitters: {a: {rate: 100}}", 26}));
    expect_failure(SR_BAD_INPUT, "is not an image");

    const char *const names[] = {"out.png", "out.jpg", "out.tiff", "out.bmp", "out.webp"};
    for (size_t n = 0; n < SR_COUNT(names); n++) {
        sr_bytes file = encode(noise(SAMPLES), SAMPLES, "rgba", names[n]);
        file.size = file.size * 3 / 4;
        cr_expect_null(decode(file), "%s", names[n]);
        expect_failure(SR_BAD_INPUT, "damaged");
    }
}

Test(image, a_huge_size_is_refused_from_the_header)
{
    const sr_bytes small = encode(noise(SAMPLES), SAMPLES, "rgba", "out.png");
    uint8_t *png = sr_arena_copy(scratch.arena, small.data, small.size);
    memcpy(png + 16, (uint8_t[]){0, 0, 0x80, 0, 0, 0, 0x80, 0}, 8);
    const uint32_t checksum = htobe32((uint32_t)crc32(0, png + 12, 17));
    memcpy(png + 29, &checksum, 4);
    cr_assert_null(decode((sr_bytes){png, small.size}));
    expect_failure(SR_BAD_INPUT, "32768x32768, past the limit");

    const char ppm[] = "P6\n12000 12000\n255\nabc";
    cr_assert_null(decode((sr_bytes){(const uint8_t *)ppm, sizeof ppm}));
    expect_failure(SR_BAD_INPUT, "damaged");
}
