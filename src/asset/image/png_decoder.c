#include "asset/image/png_decoder.h"

#include "asset/image/tiff_tags.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_HEAD = 8, CHUNK_CRC = 4 };

typedef struct {
    sr_decoding *job;
    sr_png_frame *frame; /* NULL for sr_decode_png */
    png_structp png;
    png_infop info;
    size_t position;
} png_reader;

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
    png_reader *self = png_get_io_ptr(png);
    if (count > self->job->bytes.size - self->position)
        png_error(png, "the file is cut short");
    memcpy(to, self->job->bytes.data + self->position, count);
    self->position += count;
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

static void keep_idat(const png_reader *self, png_unknown_chunkp chunk)
{
    sr_png_frame *frame = self->frame;
    if (!frame->header_size)
        frame->header_size = self->position - CHUNK_CRC - chunk->size - CHUNK_HEAD;
    if (chunk->size)
        memcpy(frame->stream.items + frame->stream.count, chunk->data, chunk->size);
    frame->stream.count += chunk->size;
}

/* Older versions of libpng know none of eXIf, cICP and acTL. IDAT comes here only when verify_frame asks for it. */
static int take_chunk(png_structp png, png_unknown_chunkp chunk)
{
    const png_reader *self = png_get_user_chunk_ptr(png);
    sr_decoding *job = self->job;
    if (memcmp(chunk->name, "IDAT", 4) == 0)
        keep_idat(self, chunk);
    if (memcmp(chunk->name, "eXIf", 4) == 0)
        job->orientation =
            sr_orientation_of_exif(sr_tiff_tag((sr_bytes){chunk->data, chunk->size}, SR_TIFF_ORIENTATION));
    if (memcmp(chunk->name, "cICP", 4) == 0 && chunk->size == 4) {
        job->tags.primaries = chunk->data[0];
        job->tags.transfer = chunk->data[1];
    }
    job->animated |= memcmp(chunk->name, "acTL", 4) == 0;
    return 1;
}

static void read_header(png_reader *self)
{
    png_structp png = self->png;
    /* Our own limit has the better message. */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Skips text without inflating it. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "iCCP", 1);
    png_set_read_user_chunk_fn(png, self, take_chunk);
    png_read_info(png, self->info);
    read_tags(self->job, png, self->info);
}

static void read_rgba(png_structp png, png_infop info, uint8_t *rgba)
{
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < png_get_image_height(png, info); y++)
            png_read_row(png, rgba + y * png_get_rowbytes(png, info), NULL);
}

static bool catch_errors(bool (*read)(png_reader *), png_reader *self)
{
    if (setjmp(png_jmpbuf(self->png)))
        return false;
    return read(self);
}

static bool with_libpng(bool (*read)(png_reader *), sr_decoding *job, sr_png_frame *frame)
{
    png_reader self = {job, frame,
                       sr_required(png_create_read_struct(PNG_LIBPNG_VER_STRING, job, on_error, on_warning))};
    self.info = sr_required(png_create_info_struct(self.png));
    png_set_read_fn(self.png, &self, take_bytes);
    const bool done = catch_errors(read, &self);
    png_destroy_read_struct(&self.png, &self.info, NULL);
    return done;
}

static bool decode_image(png_reader *self)
{
    png_structp png = self->png;
    read_header(self);
    if (!sr_decoding_allocate(self->job, png_get_image_width(png, self->info), png_get_image_height(png, self->info)))
        return false;
    png_set_expand_16(png);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    read_rgba(png, self->info, (uint8_t *)self->job->rgba);
    return true;
}

bool sr_decode_png(sr_decoding *job)
{
    return with_libpng(decode_image, job, NULL);
}

/* ---- Frames ---- */

static bool is_srgb(const sr_decoding *job)
{
    sr_color_transform transform = {0};
    const bool needs_none =
        sr_color_transform_init(&transform, &job->tags, false, job->name, job->where, job->error) && !transform.apply;
    sr_color_transform_release(&transform);
    return needs_none;
}

static bool verify_frame(png_reader *self)
{
    const sr_decoding *job = self->job;
    sr_png_frame *frame = self->frame;
    SR_RESERVE(frame->stream, job->bytes.size);
    frame->stream.count = frame->header_size = 0;
    png_set_keep_unknown_chunks(self->png, PNG_HANDLE_CHUNK_NEVER, (png_const_bytep) "IDAT", 1);
    if (job->bytes.size > png_get_chunk_malloc_max(self->png))
        png_set_chunk_malloc_max(self->png, job->bytes.size);
    read_header(self);
    frame->width = (int)png_get_image_width(self->png, self->info);
    frame->height = (int)png_get_image_height(self->png, self->info);
    const bool plain = !job->deep && !job->animated && sr_is_upright(job->orientation) && is_srgb(job);
    png_read_end(self->png, self->info);
    return plain && sr_image_size_fits(frame->width, frame->height);
}

static bool decode_verified_frame(png_reader *self)
{
    png_set_crc_action(self->png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
#ifdef PNG_IGNORE_ADLER32
    png_set_option(self->png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
    read_header(self);
    read_rgba(self->png, self->info, self->frame->rgba.items);
    return true;
}

static bool read_frame(bool (*read)(png_reader *), sr_png_frame *frame, sr_bytes file)
{
    sr_decoding job = {sr_arena_new(), file, "", .error = &(sr_error){0}};
    const bool done = with_libpng(read, &job, frame);
    sr_arena_free(&job.arena);
    return done;
}

bool sr_png_frame_verify(sr_png_frame *frame, sr_bytes file)
{
    return read_frame(verify_frame, frame, file);
}

/* libpng would spend three quarters of its time in zlib, and takes no other inflater. So libdeflate inflates the rows,
 * and libpng gets the same file with them in stored blocks: a whole comparison of two sequences is then 1.5 to 1.7
 * times as fast. The result lies in `stream`, and is empty if the rows are damaged. */
static sr_bytes with_stored_rows(sr_png_frame *frame, sr_bytes file)
{
    enum { ADAM7_PASSES = 7 }; /* each may add a filter's byte to a row */
    SR_RESERVE(frame->rgba, (4 * (size_t)frame->width + ADAM7_PASSES) * frame->height);
    size_t size = 0;
    struct libdeflate_decompressor *inflater = sr_required(libdeflate_alloc_decompressor());
    const bool whole = libdeflate_zlib_decompress(inflater, frame->stream.items, frame->stream.count, frame->rgba.items,
                                                  frame->rgba.capacity, &size) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    if (!whole)
        return (sr_bytes){0};

    const size_t start = frame->header_size + CHUNK_HEAD, room = libdeflate_zlib_compress_bound(NULL, size);
    SR_RESERVE(frame->stream, start + room + CHUNK_CRC);
    uint8_t *stored = memcpy(frame->stream.items, file.data, start);
    struct libdeflate_compressor *storer = sr_required(libdeflate_alloc_compressor(0));
    size = libdeflate_zlib_compress(storer, frame->rgba.items, size, stored + start, room);
    libdeflate_free_compressor(storer);
    png_save_uint_32(stored + frame->header_size, (png_uint_32)size);
    memset(stored + start + size, 0, CHUNK_CRC);
    return (sr_bytes){stored, start + size + CHUNK_CRC};
}

bool sr_png_frame_decode(sr_png_frame *frame, sr_bytes file)
{
    return sr_png_frame_verify(frame, file) && read_frame(decode_verified_frame, frame, with_stored_rows(frame, file));
}

void sr_png_frame_release(sr_png_frame *frame)
{
    free(frame->rgba.items);
    free(frame->stream.items);
    *frame = (sr_png_frame){0};
}
