#include "media/encode/png_encoder.h"

#include "base/maths.h"
#include "base/out_of_memory.h"
#include "base/printout.h"

#include <ctype.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <libavutil/rational.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

enum {
    BAND_BYTES = 256 * 1024, /* stays in a core's cache from filtering to compression */
    ROWS_A_SAMPLE = 16,      /* a band's Huffman code is fitted to one row in so many */
};

typedef struct {
    uint8_t *deflated;
    size_t size, filtered_size;
    uint32_t adler;
} png_band;

typedef struct {
    uint8_t *filtered;
    struct isal_huff_histogram histogram;
    struct isal_hufftables code;
    struct isal_zstream stream;
} band_scratch;

typedef struct {
    sr_clip clip;
    sr_pool *pool;
    int channels, band_rows, band_count;
    size_t line_bytes, deflated_room; /* a line is a filtered row, with the byte that names its filter */
    png_band *bands;
    band_scratch *scratch; /* for each worker */
    const uint8_t *zero_row, *rgba;
    uint32_t frames_animated, chunks_numbered;

    png_structp png;
    sr_output *output;
    FILE *memory; /* in place of the output, for a file that is only to be sent */
    uint32_t crc; /* of the chunk in hand */
    sr_error *error;
    bool failed;
} png_encoder;

static void *start(sr_arena *arena, const sr_clip *clip, sr_pool *pool)
{
    png_encoder *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (png_encoder){*clip, pool, .channels = clip->transparent ? 4 : 3};
    self->line_bytes = 1 + (size_t)clip->width * self->channels * (clip->pixels == SR_SRGB16 ? 2 : 1);
    self->band_rows = sr_min_int(clip->height, (int)(BAND_BYTES / self->line_bytes) + 1);
    self->band_count = (clip->height + self->band_rows - 1) / self->band_rows;

    const size_t band_bytes = self->band_rows * self->line_bytes;
    self->deflated_room = compressBound(band_bytes) + ISAL_DEF_MAX_HDR_SIZE;
    self->bands = sr_arena_alloc(arena, (size_t)self->band_count, sizeof *self->bands);
    for (int i = 0; i < self->band_count; i++)
        self->bands[i].deflated = sr_arena_alloc(arena, self->deflated_room, 1);
    self->scratch = sr_arena_alloc(arena, (size_t)sr_pool_threads(pool), sizeof *self->scratch);
    for (int i = 0; i < sr_pool_threads(pool); i++)
        self->scratch[i].filtered = sr_arena_alloc(arena, band_bytes, 1);
    self->zero_row = sr_arena_alloc(arena, (size_t)clip->width, sr_pixel_bytes(clip->pixels));
    return self;
}

/* ---- Rows ---- */

SR_KERNEL(subtract_rows,
          (uint8_t *restrict to, const uint8_t *restrict row, const uint8_t *restrict above, size_t width,
           int channels),
          (to, row, above, width, channels))
{
    if (channels == 4)
        for (size_t i = 0; i < 4 * width; i++)
            to[i] = row[i] - above[i];
    else
        for (size_t x = 0; x < width; x++) {
            to[3 * x] = row[4 * x] - above[4 * x];
            to[3 * x + 1] = row[4 * x + 1] - above[4 * x + 1];
            to[3 * x + 2] = row[4 * x + 2] - above[4 * x + 2];
        }
}

/* PNG puts the high byte first, and filters each byte on its own. */
SR_INLINE void subtract_sample(uint8_t *to, const uint8_t *sample, const uint8_t *above)
{
    to[0] = sample[1] - above[1];
    to[1] = sample[0] - above[0];
}

SR_KERNEL(subtract_deep_rows,
          (uint8_t *restrict to, const uint8_t *restrict row, const uint8_t *restrict above, size_t width,
           int channels),
          (to, row, above, width, channels))
{
    if (channels == 4)
        for (size_t i = 0; i < 4 * width; i++)
            subtract_sample(to + 2 * i, row + 2 * i, above + 2 * i);
    else
        for (size_t x = 0; x < width; x++)
            for (size_t i = 0; i < 3; i++)
                subtract_sample(to + 6 * x + 2 * i, row + 8 * x + 2 * i, above + 8 * x + 2 * i);
}

static void encode_band(void *context, size_t index, int worker)
{
    const png_encoder *self = context;
    const int top = (int)index * self->band_rows, rows = sr_min_int(self->band_rows, self->clip.height - top);
    const size_t width = (size_t)self->clip.width, stride = width * sr_pixel_bytes(self->clip.pixels);
    band_scratch *scratch = &self->scratch[worker];
    memset(&scratch->histogram, 0, sizeof scratch->histogram);
    for (int y = 0; y < rows; y++) {
        const uint8_t *row = self->rgba + (top + y) * stride, *above = top + y ? row - stride : self->zero_row;
        uint8_t *line = scratch->filtered + y * self->line_bytes;
        line[0] = PNG_FILTER_VALUE_UP;
        (self->clip.pixels == SR_SRGB16 ? subtract_deep_rows : subtract_rows)(line + 1, row, above, width,
                                                                              self->channels);
        if (y % ROWS_A_SAMPLE == rows / 2 % ROWS_A_SAMPLE)
            isal_update_histogram(line, (int)self->line_bytes, &scratch->histogram);
    }
    isal_create_hufftables(&scratch->code, &scratch->histogram);

    /* This is level 0. Levels 1 and 2 would fit a code by themselves, but their bytes vary with the stream's address.
     */
    png_band *band = &self->bands[index];
    struct isal_zstream *stream = &scratch->stream;
    band->filtered_size = rows * self->line_bytes;
    isal_deflate_stateless_init(stream);
    stream->hufftables = &scratch->code;
    stream->flush = FULL_FLUSH; /* ends on a byte, so that the next band can follow */
    stream->end_of_stream = top + rows == self->clip.height;
    stream->next_in = scratch->filtered;
    stream->avail_in = (uint32_t)band->filtered_size;
    stream->next_out = band->deflated;
    stream->avail_out = (uint32_t)self->deflated_room;
    isal_deflate_stateless(stream);
    band->size = stream->total_out;
    band->adler = isal_adler32(1, scratch->filtered, band->filtered_size);
}

/* ---- Chunks ---- */

/* What libpng is given is valid and a failed write is not reported to it, so only memory can fail it. */
static void on_error(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
    sr_out_of_memory();
}

static png_structp create_writer(void)
{
    return sr_required(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, NULL));
}

static bool is_ascii(const char *text)
{
    while (*text && isascii(*text))
        text++;
    return !*text;
}

static void write_header(png_structp png, const sr_clip *clip)
{
    png_infop info = sr_required(png_create_info_struct(png));
    png_set_IHDR(png, info, (png_uint_32)clip->width, (png_uint_32)clip->height, clip->pixels == SR_SRGB16 ? 16 : 8,
                 clip->transparent ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    for (size_t i = 0; i < clip->provenance.tag_count; i++) {
        const sr_tag tag = clip->provenance.tags[i];
        /* More programs read tEXt than iTXt, but it cannot hold UTF-8. */
        const int form = is_ascii(tag.value) ? PNG_TEXT_COMPRESSION_NONE : PNG_ITXT_COMPRESSION_NONE;
        png_set_text(png, info, &(png_text){form, (char *)tag.key, (char *)tag.value}, 1);
    }
    png_write_info(png, info);
    png_destroy_info_struct(png, &info);
}

static void write_bytes(png_encoder *self, const uint8_t *data, size_t size)
{
    if (self->memory)
        fwrite(data, 1, size, self->memory);
    else
        self->failed = self->failed || !sr_output_write(self->output, (sr_bytes){data, size}, self->error);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libpng sets the type. */
static void on_write(png_structp png, png_bytep data, size_t size)
{
    write_bytes(png_get_io_ptr(png), data, size);
}

static void begin_writing(png_encoder *self, sr_output *output, sr_error *error)
{
    self->png = create_writer();
    self->output = output;
    self->error = error;
    self->failed = false;
    png_set_write_fn(self->png, self, on_write, NULL);
}

static bool end_writing(png_encoder *self, bool ends_file)
{
    if (ends_file)
        png_write_chunk(self->png, (png_const_bytep) "IEND", NULL, 0);
    png_destroy_write_struct(&self->png, NULL);
    return !self->failed;
}

/* libpng's CRC would be half of the work that one thread must do alone for a frame. ISA-L's costs next to nothing. */
static void write_checked(png_encoder *self, const void *data, size_t size)
{
    self->crc = crc32_gzip_refl(self->crc, data, size);
    write_bytes(self, data, size);
}

static void write_number(png_encoder *self, uint32_t number)
{
    uint8_t bytes[4];
    png_save_uint_32(bytes, number);
    write_checked(self, bytes, sizeof bytes);
}

/* One zlib stream, in a chunk for each band. After an animation's first frame the chunks are numbered fdATs. */
static void write_pixels(png_encoder *self, const uint8_t *rgba)
{
    self->rgba = rgba;
    sr_pool_for(self->pool, (size_t)self->band_count, encode_band, self);

    const uint8_t zlib_header[] = {0x78, 0x01};
    const bool numbered = self->frames_animated > 0;
    uLong adler = 1;
    for (int i = 0; i < self->band_count; i++) {
        const png_band *band = &self->bands[i];
        const size_t header_size = i ? 0 : sizeof zlib_header;
        const bool last = i + 1 == self->band_count;
        adler = adler32_combine(adler, band->adler, (z_off_t)band->filtered_size);
        write_number(self, (uint32_t)(header_size + band->size) + 4 * (numbered + last));
        self->crc = 0;
        write_checked(self, numbered ? "fdAT" : "IDAT", 4);
        if (numbered)
            write_number(self, self->chunks_numbered++);
        write_checked(self, zlib_header, header_size);
        write_checked(self, band->deflated, band->size);
        if (last)
            write_number(self, (uint32_t)adler);
        write_number(self, self->crc);
    }
}

static bool encode_still(void *encoder, const uint8_t *rgba, sr_output *output, sr_error *error)
{
    png_encoder *self = encoder;
    begin_writing(self, output, error);
    write_header(self->png, &self->clip);
    write_pixels(self, rgba);
    return end_writing(self, true);
}

static bool encode_animated(void *encoder, const uint8_t *rgba, sr_output *output, sr_error *error)
{
    png_encoder *self = encoder;
    const sr_clip *clip = &self->clip;
    AVRational delay;
    av_reduce(&delay.num, &delay.den, clip->fps_denominator, clip->fps_numerator, UINT16_MAX);
    /* The zeros mean: play for ever; start at the top left; replace the frame before, alpha and all. */
    uint8_t animation[8] = {0}, frame[26] = {0};
    png_save_uint_32(animation, (png_uint_32)clip->frame_count);
    png_save_uint_32(frame, self->chunks_numbered++);
    png_save_uint_32(frame + 4, (png_uint_32)clip->width);
    png_save_uint_32(frame + 8, (png_uint_32)clip->height);
    png_save_uint_16(frame + 20, (unsigned)delay.num);
    png_save_uint_16(frame + 22, (unsigned)delay.den);

    begin_writing(self, output, error);
    if (!self->frames_animated) {
        write_header(self->png, clip);
        png_write_chunk(self->png, (png_const_bytep) "acTL", animation, sizeof animation);
    }
    png_write_chunk(self->png, (png_const_bytep) "fcTL", frame, sizeof frame);
    write_pixels(self, rgba);
    return end_writing(self, ++self->frames_animated == clip->frame_count);
}

const sr_image_encoding sr_png_still = {start, encode_still};
const sr_image_encoding sr_png_animated = {start, encode_animated, .animated = true};

sr_bytes sr_png_encode_fast(sr_arena *arena, const uint8_t *rgba, const sr_clip *clip, sr_pool *pool)
{
    sr_printout file;
    png_encoder *self = start(arena, clip, pool);
    self->memory = sr_printout_open(&file);
    begin_writing(self, NULL, NULL);
    write_header(self->png, clip);
    write_pixels(self, rgba);
    end_writing(self, true);
    return sr_printout_close(&file, arena);
}

sr_bytes sr_png_encode_compact(sr_arena *arena, const uint8_t *rgba, int width, int height)
{
    sr_printout file;
    png_structp png = create_writer();
    png_init_io(png, sr_printout_open(&file));
    write_header(png, &(sr_clip){width, height, .transparent = true});
    for (int y = 0; y < height; y++)
        png_write_row(png, rgba + 4 * (size_t)width * y);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, NULL);
    return sr_printout_close(&file, arena);
}
