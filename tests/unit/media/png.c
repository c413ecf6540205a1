#include "clips.h"

#include <png.h>

TestSuite(png_sink, .init = enter_scratch, .fini = leave_scratch);

static void expect_picture(const char *path, const sr_clip *clip, int64_t number)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_file(&image, path), "%s: %s", path, image.message);
    cr_assert(image.width == (unsigned)clip->width && image.height == (unsigned)clip->height);
    cr_assert_eq(image.format, clip->transparent ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB);
    image.format = PNG_FORMAT_RGBA;
    const size_t size = 4 * (size_t)clip->width * clip->height;
    uint8_t *rgba = sr_arena_alloc(scratch.arena, size, 1);
    cr_assert(png_image_finish_read(&image, NULL, rgba, 0, NULL) && !image.warning_or_error, "%s", image.message);
    cr_assert_eq(memcmp(rgba, picture(clip, number), size), 0);
}

Test(png_sink, libpng_reads_back_every_pixel)
{
    const int sizes[][2] = {{1, 1}, {1, 300}, {5, 1}, {641, 361}, {16384, 9}};
    for (size_t i = 0; i < 2 * SR_COUNT(sizes); i++) {
        sr_clip clip = clip_of(sizes[i / 2][0], sizes[i / 2][1], 1);
        clip.transparent = i % 2;
        must_render("still.PNG", clip, 3);
        expect_picture("still.PNG", &clip, 7);
    }
    const sr_bytes file = read_file("still.PNG");
    cr_assert(memmem(file.data, 64, "sRGB", 4));
}

/* The compressor has a short cut for a band of zeros, and stores one that it cannot shrink. */
Test(png_sink, bands_of_black_and_of_pure_noise_join_up)
{
    const sr_clip clip = {256, 1500, .frame_count = 1, .transparent = true};
    const size_t row = 4 * (size_t)clip.width, size = row * clip.height;
    uint8_t *rgba = sr_arena_alloc(scratch.arena, size, 1), *read = sr_arena_alloc(scratch.arena, size, 1);
    for (size_t i = 300 * row; i < 900 * row; i++)
        rgba[i] = (uint8_t)sr_hash(0, (uint32_t)i);
    sr_sink *sink = sr_sink_open("a.png", &clip, NULL, &scratch.error);
    cr_assert(sr_sink_write(sink, &(sr_frame){0, rgba}, &scratch.error) && sr_sink_finish(sink, &scratch.error) &&
              sr_sink_commit(sink, &scratch.error));
    sr_sink_close(&sink);
    png_image image = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_file(&image, "a.png") && png_image_finish_read(&image, NULL, read, 0, NULL));
    cr_assert_not(image.warning_or_error, "%s", image.message);
    cr_assert_arr_eq(read, rgba, size);
}

Test(png_sink, files_carry_the_frame_number)
{
    const sr_clip clip = clip_of(33, 17, 3);
    must_render("a/b/f##.png", clip, 1);
    cr_assert_str_eq(list_files(), "a/b/f07.png\na/b/f08.png\na/b/f09.png\n");
    expect_picture("a/b/f09.png", &clip, 9);
}

Test(png_sink, threads_change_no_byte)
{
    must_render("1.png", clip_of(800, 600, 1), 1);
    must_render("5.png", clip_of(800, 600, 1), 5);
    RUN("cmp 1.png 5.png");
}

Test(png_sink, several_frames_need_a_number)
{
    expect_refusal("out/a.png", clip_of(8, 8, 2), "\"out/a-%04d.png\"");
    cr_assert_str_eq(RUN_TEXT("ls -A"), "");
}
