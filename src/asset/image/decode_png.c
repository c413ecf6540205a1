/* PNG through libpng's classic API: the simplified one applies gamma, which would change masks and height maps. */
#include "asset/image/decoders.h"

#include "asset/image/tiff_tags.h"

#include <png.h>
#include <string.h>

static void on_error(png_structp png, png_const_charp message)
{
    sr_decoding_damaged(png_get_error_ptr(png), "PNG", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void take_bytes(png_structp png, png_bytep to, size_t count)
{
    sr_bytes *rest = png_get_io_ptr(png);
    if (count > rest->size)
        png_error(png, "the file is cut short");
    memcpy(to, rest->data, count);
    rest->data += count;
    rest->size -= count;
}

static void read_tags(sr_decoding *job, png_structp png, png_infop info)
{
    job->deep = png_get_bit_depth(png, info) > 8;
    job->tags.model = png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR ? SR_MODEL_RGB : SR_MODEL_GREY;
    png_charp name = NULL;
    png_bytep profile = NULL;
    png_uint_32 size = 0;
    if (png_get_iCCP(png, info, &name, &(int){0}, &profile, &size))
        job->tags.icc = (sr_bytes){sr_arena_copy(job->arena, profile, size), size};
}

/* Older versions of libpng know neither of these. */
static int take_chunk(png_structp png, png_unknown_chunkp chunk)
{
    sr_decoding *job = png_get_user_chunk_ptr(png);
    if (memcmp(chunk->name, "eXIf", 4) == 0)
        job->turn = sr_turn_of_exif(sr_tiff_tag((sr_bytes){chunk->data, chunk->size}, SR_TIFF_ORIENTATION));
    if (memcmp(chunk->name, "cICP", 4) == 0 && chunk->size == 4) {
        job->tags.primaries = chunk->data[0];
        job->tags.transfer = chunk->data[1];
    }
    return 1;
}

static bool read_pixels(sr_decoding *job, png_structp png, png_infop info)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    /* Our own limit has the better message. */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Skips text without inflating it. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "iCCP", 1);
    png_set_read_user_chunk_fn(png, job, take_chunk);
    png_read_info(png, info);
    read_tags(job, png, info);
    if (!sr_decoding_allocate(job, png_get_image_width(png, info), png_get_image_height(png, info)))
        return false;

    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < job->height; y++)
            png_read_row(png, (png_bytep)(job->rgba + (size_t)y * job->width * 4), NULL);
    return true;
}

bool sr_decode_png(sr_decoding *job)
{
    sr_bytes rest = job->bytes;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, job, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &rest, take_bytes);
    const bool decoded =
        info ? read_pixels(job, png, info) : sr_fail(job->error, SR_SYSTEM_FAILURE, job->where, "libpng cannot start");
    png_destroy_read_struct(&png, &info, NULL);
    return decoded;
}
