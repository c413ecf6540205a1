#include "media/encode/png_encoder.h"

#include "base/maths.h"
#include "media/encode/deflate.h"

#include <endian.h>
#include <string.h>
#include <zlib.h>

enum {
    BAND_BYTES = 256 * 1024, /* stays in a core's cache from filtering to compression */
    CHUNK_HEAD = 8,
    CHUNK_FRAME = CHUNK_HEAD + 4,
    FILTER_UP = 2,
};

/* Each band becomes one IDAT chunk. */
typedef struct {
    uint8_t *chunk;
    size_t chunk_size, filtered_size;
    uLong adler;
} band;

struct sr_png_encoder {
    sr_pool *pool;
    int width, height, channels, band_rows, band_count;
    int sample_bytes;
    size_t line_bytes; /* a filtered row, with the byte that names its filter */
    band *bands;
    uint8_t *filtered; /* room for a band for each worker */
    const uint8_t *zero_row, *rgba;
    sr_bytes text_chunks;
};

static sr_bytes text_chunks(sr_arena *arena, const sr_provenance *provenance);

sr_png_encoder *sr_png_encoder_new(sr_arena *arena, const sr_clip *clip, sr_pool *pool)
{
    sr_png_encoder *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sr_png_encoder){pool, clip->width, clip->height, .channels = clip->transparent ? 4 : 3};
    self->sample_bytes = clip->pixels == SR_SRGB16 ? 2 : 1;
    self->line_bytes = 1 + (size_t)self->width * self->channels * self->sample_bytes;
    self->band_rows = sr_min_int(self->height, (int)(BAND_BYTES / self->line_bytes) + 1);
    self->band_count = (self->height + self->band_rows - 1) / self->band_rows;

    const size_t band_bytes = self->band_rows * self->line_bytes;
    self->bands = sr_arena_alloc(arena, (size_t)self->band_count, sizeof *self->bands);
    for (int i = 0; i < self->band_count; i++)
        self->bands[i].chunk = sr_arena_alloc(arena, sr_deflate_bound(band_bytes) + CHUNK_FRAME, 1);
    self->filtered = sr_arena_alloc(arena, (size_t)sr_pool_threads(pool), band_bytes);
    self->zero_row = sr_arena_alloc(arena, (size_t)self->width, sr_pixel_bytes(clip->pixels));
    self->text_chunks = text_chunks(arena, &clip->provenance);
    return self;
}

static void store_number(uint8_t *to, uint32_t number)
{
    const uint32_t big_endian = htobe32(number);
    memcpy(to, &big_endian, sizeof big_endian);
}

/* Puts the length, type and checksum around the data at chunk + CHUNK_HEAD. Returns the whole size. */
static size_t seal_chunk(uint8_t *chunk, const char type[4], size_t size)
{
    store_number(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    store_number(chunk + CHUNK_HEAD + size, (uint32_t)crc32_z(0, chunk + 4, 4 + size));
    return size + CHUNK_FRAME;
}

static size_t copy_chunk(uint8_t *chunk, const char type[4], const void *data, size_t size)
{
    memcpy(chunk + CHUNK_HEAD, data, size);
    return seal_chunk(chunk, type, size);
}

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

/* More programs read tEXt than iTXt, but it cannot hold UTF-8. */
static sr_bytes text_chunks(sr_arena *arena, const sr_provenance *provenance)
{
    enum { TEXT_ZEROS = 1, ITXT_ZEROS = 5 }; /* after the key; in iTXt, not compressed and in no language */
    size_t room = 1, size = 0;
    for (size_t i = 0; i < provenance->tag_count; i++)
        room += CHUNK_FRAME + strlen(provenance->tags[i].key) + ITXT_ZEROS + strlen(provenance->tags[i].value);
    uint8_t *chunks = sr_arena_alloc(arena, room, 1);
    for (size_t i = 0; i < provenance->tag_count; i++) {
        const sr_tag tag = provenance->tags[i];
        const bool ascii = is_ascii(tag.value);
        char *data = (char *)chunks + size + CHUNK_HEAD;
        const char *end = stpcpy(stpcpy(data, tag.key) + (ascii ? TEXT_ZEROS : ITXT_ZEROS), tag.value);
        size += seal_chunk(chunks + size, ascii ? "tEXt" : "iTXt", (size_t)(end - data));
    }
    return (sr_bytes){chunks, size};
}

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
    const sr_png_encoder *self = context;
    const int top = (int)index * self->band_rows, rows = sr_min_int(self->band_rows, self->height - top);
    const size_t stride = 4 * (size_t)self->width * self->sample_bytes;
    uint8_t *filtered = self->filtered + self->line_bytes * self->band_rows * worker;
    for (int y = top; y < top + rows; y++) {
        const uint8_t *row = self->rgba + y * stride;
        uint8_t *line = filtered + (y - top) * self->line_bytes;
        line[0] = FILTER_UP;
        (self->sample_bytes == 2 ? subtract_deep_rows : subtract_rows)(line + 1, row, y ? row - stride : self->zero_row,
                                                                       (size_t)self->width, self->channels);
    }
    band *result = &self->bands[index];
    result->filtered_size = rows * self->line_bytes;
    result->adler = adler32_z(1, filtered, result->filtered_size);
    const size_t size =
        sr_deflate((sr_bytes){filtered, result->filtered_size}, self->channels, result->chunk + CHUNK_HEAD);
    result->chunk_size = seal_chunk(result->chunk, "IDAT", size);
}

static bool write_head(const sr_png_encoder *self, sr_output *output, sr_error *error)
{
    enum { SIGNATURE_BYTES = 8, RGB = 2, RGBA = 6 };
    const uint8_t perceptual_intent = 0;
    uint8_t format[13] = {[8] = (uint8_t)(8 * self->sample_bytes), self->channels == 4 ? RGBA : RGB};
    store_number(format, (uint32_t)self->width);
    store_number(format + 4, (uint32_t)self->height);

    uint8_t head[64] = "\x89PNG\r\n\x1a\n";
    size_t size = SIGNATURE_BYTES;
    size += copy_chunk(head + size, "IHDR", format, sizeof format);
    size += copy_chunk(head + size, "sRGB", &perceptual_intent, 1);
    return sr_output_write(output, (sr_bytes){head, size}, error) && sr_output_write(output, self->text_chunks, error);
}

/* For up to 32 bytes. */
static bool write_small_chunk(const char type[4], const void *data, size_t size, sr_output *output, sr_error *error)
{
    uint8_t chunk[32 + CHUNK_FRAME];
    return sr_output_write(output, (sr_bytes){chunk, copy_chunk(chunk, type, data, size)}, error);
}

/* Takes a sealed IDAT chunk. After an animation's first frame, the same data goes in a numbered fdAT chunk. */
static bool write_data(sr_bytes chunk, sr_png_animation *animation, sr_output *output, sr_error *error)
{
    if (!animation || !animation->frames_written)
        return sr_output_write(output, chunk, error);
    const sr_bytes data = {chunk.data + CHUNK_HEAD, chunk.size - CHUNK_FRAME};
    uint8_t head[CHUNK_HEAD + 4] = {[4] = 'f', 'd', 'A', 'T'}, checksum[4];
    store_number(head, (uint32_t)data.size + 4);
    store_number(head + CHUNK_HEAD, animation->chunks_numbered++);
    store_number(checksum, (uint32_t)crc32_z(crc32_z(0, head + 4, 8), data.data, data.size));
    return sr_output_write(output, (sr_bytes){head, sizeof head}, error) && sr_output_write(output, data, error) &&
           sr_output_write(output, (sr_bytes){checksum, sizeof checksum}, error);
}

static bool write_pixels(sr_png_encoder *self, const uint8_t *rgba, sr_png_animation *animation, sr_output *output,
                         sr_error *error)
{
    self->rgba = rgba;
    sr_pool_for(self->pool, (size_t)self->band_count, encode_band, self);

    const uint8_t zlib_header[] = {0x78, 0x01};
    uint8_t chunk[32];
    bool written = write_data((sr_bytes){chunk, copy_chunk(chunk, "IDAT", zlib_header, sizeof zlib_header)}, animation,
                              output, error);
    uLong adler = 1;
    for (int i = 0; i < self->band_count && written; i++) {
        const band *part = &self->bands[i];
        adler = adler32_combine(adler, part->adler, (z_off_t)part->filtered_size);
        written = write_data((sr_bytes){part->chunk, part->chunk_size}, animation, output, error);
    }
    uint8_t stream_end[6] = {0x03, 0x00}; /* an empty final block, then the checksum */
    store_number(stream_end + 2, (uint32_t)adler);
    return written && write_data((sr_bytes){chunk, copy_chunk(chunk, "IDAT", stream_end, sizeof stream_end)}, animation,
                                 output, error);
}

bool sr_png_encode(sr_png_encoder *encoder, const uint8_t *rgba, sr_output *output, sr_error *error)
{
    return write_head(encoder, output, error) && write_pixels(encoder, rgba, NULL, output, error) &&
           write_small_chunk("IEND", "", 0, output, error);
}

bool sr_png_encode_next(sr_png_encoder *encoder, sr_png_animation *animation, const uint8_t *rgba, sr_output *output,
                        sr_error *error)
{
    /* The zeros mean: play for ever; start at the top left; replace the frame before, alpha and all. */
    uint8_t whole[8] = {0}, frame[26] = {0};
    store_number(whole, animation->frame_count);
    store_number(frame, animation->chunks_numbered++);
    store_number(frame + 4, (uint32_t)encoder->width);
    store_number(frame + 8, (uint32_t)encoder->height);
    store_number(frame + 20, (uint32_t)animation->delay_numerator << 16 | animation->delay_denominator);
    if (!animation->frames_written &&
        !(write_head(encoder, output, error) && write_small_chunk("acTL", whole, sizeof whole, output, error)))
        return false;
    return write_small_chunk("fcTL", frame, sizeof frame, output, error) &&
           write_pixels(encoder, rgba, animation, output, error) &&
           (++animation->frames_written < animation->frame_count || write_small_chunk("IEND", "", 0, output, error));
}
