#include "asset/image/png_decoder.h"
#include "base/hash.h"
#include "scratch.h"

#include <zlib.h>

TestSuite(png_frame, .init = enter_scratch, .fini = leave_scratch);

static sr_bytes encode_noise(int width, int height, const char *options)
{
    const size_t size = 4 * (size_t)width * height;
    uint8_t *noise = sr_arena_alloc(scratch.arena, size, 1);
    for (size_t i = 0; i < size; i++)
        noise[i] = (uint8_t)sr_hash(1, (uint32_t)i);
    write_file("in.raw", noise, size);
    RUN("ffmpeg -v error -y -f rawvideo -pix_fmt rgba -s %dx%d -i in.raw -update 1 %s out.png", width, height, options);
    return read_file("out.png");
}

Test(png_frame, every_layout_of_up_to_8_bits_reads_as_ffmpeg_reads_it)
{
    const struct {
        int width, height;
        const char *options;
    } cases[] = {{1, 1, "-pix_fmt rgba"},
                 {200, 150, "-pix_fmt rgba -pred paeth"},
                 {1, 40, "-pix_fmt rgba -flags +ildct"},
                 {19, 11, "-pix_fmt rgb24 -pred avg -flags +ildct"},
                 {19, 11, "-pix_fmt ya8 -pred sub"},
                 {19, 11, "-pix_fmt pal8"},
                 {19, 11, "-pix_fmt monob"}};
    sr_png_frame frame = {0};
    for (size_t i = 0; i < SR_COUNT(cases); i++) {
        cr_assert(sr_png_frame_decode(&frame, encode_noise(cases[i].width, cases[i].height, cases[i].options)), "%s",
                  cases[i].options);
        const sr_bytes expected = RUN("ffmpeg -v error -i out.png -f rawvideo -pix_fmt rgba -");
        cr_assert(frame.width == cases[i].width && frame.height == cases[i].height);
        cr_assert_arr_eq(frame.rgba.items, expected.data, expected.size, "%s", cases[i].options);
    }
    sr_png_frame_release(&frame);
}

Test(png_frame, what_would_lose_something_is_left_to_the_image_decoder)
{
    sr_png_frame frame = {0};
    cr_expect_not(sr_png_frame_decode(&frame, encode_noise(8, 8, "-pix_fmt rgb48be")));
    RUN("ffmpeg -v error -f lavfi -i testsrc=s=8x8:r=2:d=1 -f apng moving.png");
    cr_expect_not(sr_png_frame_decode(&frame, read_file("moving.png")));
    sr_png_frame_release(&frame);
}

Test(png_frame, any_cut_and_any_changed_byte_of_the_rows_is_refused)
{
    const sr_bytes file = encode_noise(5, 3, "");
    uint8_t *copy = sr_arena_copy(scratch.arena, file.data, file.size);
    uint8_t *type = memmem(copy, file.size, "IDAT", 4), *crc = type + 4 + type[-1];
    sr_png_frame frame = {0};
    cr_assert(sr_png_frame_verify(&frame, file));
    for (size_t size = 0; size < file.size; size++)
        cr_expect_not(sr_png_frame_verify(&frame, (sr_bytes){file.data, size}), "cut at %zu", size);
    for (uint8_t *byte = type + 4; byte < crc; byte++) {
        memcpy(copy, file.data, file.size);
        *byte ^= 1;
        cr_expect_not(sr_png_frame_verify(&frame, (sr_bytes){copy, file.size}));
        /* With the chunk's checksum made right again, only the stream's own can tell. */
        const uLong sum = crc32(0, type, (uInt)(crc - type));
        for (int i = 0; i < 4; i++)
            crc[i] = (uint8_t)(sum >> (24 - 8 * i));
        cr_expect_not(sr_png_frame_decode(&frame, (sr_bytes){copy, file.size}));
    }
    sr_png_frame_release(&frame);
}
