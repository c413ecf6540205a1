/* OpenEXR stills and sequences: halves, or the floats of a pass, in ZIP blocks of 16 rows, compressed by libdeflate on
 * every core. libavcodec's encoder cannot record our attributes, and with it a whole render takes 1.7 times the CPU. */
#include "base/maths.h"
#include "media/encode/image_file.h"
#include "media/kind.h"

#include <libdeflate.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are written as they lie in memory");

/* The lowest level whose files are no larger than those of zlib at its default. */
enum { COMPRESSION_LEVEL = 7 };
enum { BLOCK_ROWS = 16, FIXED_HEADER_ROOM = 512 };

typedef struct {
    int32_t top, size;
    uint8_t data[];
} exr_block;

typedef struct {
    sr_pool *pool;
    int width, height, channels;
    bool floats;
    size_t block_count, block_samples; /* a sample is 16 bits, and a float is two */
    sr_bytes header;
    exr_block **blocks;
    uint64_t *offsets;
    uint8_t *scratch;                           /* for each worker, a block's bytes and then their differences */
    struct libdeflate_compressor **compressors; /* for each worker */
    const uint8_t *rgba;
} exr_encoder;

static uint8_t *put_attribute(uint8_t *to, const char *name, const char *type, const void *value, size_t size)
{
    const int32_t length = (int32_t)size;
    to = mempcpy(to, name, strlen(name) + 1);
    to = mempcpy(to, type, strlen(type) + 1);
    return mempcpy(mempcpy(to, &length, sizeof length), value, size);
}

static uint8_t *put_channels(uint8_t *to, const char *names, bool floats)
{
    const int32_t type_at_every_pixel[4] = {floats ? 2 : 1, 0, 1, 1};
    uint8_t list[4 * (2 + sizeof type_at_every_pixel) + 1] = {0}, *next = list;
    for (const char *name = names; *name; name++) {
        *next = (uint8_t)*name;
        next = mempcpy(next + 2, type_at_every_pixel, sizeof type_at_every_pixel);
    }
    return put_attribute(to, "channels", "chlist", list, (size_t)(next - list) + 1);
}

static sr_bytes make_header(sr_arena *arena, const sr_clip *clip)
{
    const sr_tag *tags = clip->provenance.tags;
    size_t room = FIXED_HEADER_ROOM;
    for (size_t i = 0; i < clip->provenance.tag_count; i++)
        room += strlen(tags[i].key) + 1 + sizeof "string" + sizeof(int32_t) + strlen(tags[i].value);

    const int32_t magic_and_version[] = {20000630, 2}, window[] = {0, 0, clip->width - 1, clip->height - 1},
                  rate[] = {clip->fps_numerator, clip->fps_denominator};
    const uint8_t zip = 3, top_first = 0;
    const float one = 1, centre[2] = {0};
    uint8_t *header = sr_arena_alloc(arena, room, 1);
    uint8_t *to = mempcpy(header, magic_and_version, sizeof magic_and_version);
    to = put_channels(to, clip->transparent ? "ABGR" : "BGR", clip->data);
    to = put_attribute(to, "compression", "compression", &zip, sizeof zip);
    to = put_attribute(to, "dataWindow", "box2i", window, sizeof window);
    to = put_attribute(to, "displayWindow", "box2i", window, sizeof window);
    to = put_attribute(to, "framesPerSecond", "rational", rate, sizeof rate);
    to = put_attribute(to, "lineOrder", "lineOrder", &top_first, sizeof top_first);
    to = put_attribute(to, "pixelAspectRatio", "float", &one, sizeof one);
    to = put_attribute(to, "screenWindowCenter", "v2f", centre, sizeof centre);
    to = put_attribute(to, "screenWindowWidth", "float", &one, sizeof one);
    for (size_t i = 0; i < clip->provenance.tag_count; i++)
        to = put_attribute(to, tags[i].key, "string", tags[i].value, strlen(tags[i].value));
    *to++ = 0;
    return (sr_bytes){header, (size_t)(to - header)};
}

static void free_compressor(void *compressor)
{
    libdeflate_free_compressor(compressor);
}

static void *start(sr_arena *arena, const sr_clip *clip, sr_pool *pool)
{
    exr_encoder *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (exr_encoder){
        pool, clip->width, clip->height, clip->transparent ? 4 : 3, clip->data, .header = make_header(arena, clip)};
    self->block_count = (size_t)(self->height + BLOCK_ROWS - 1) / BLOCK_ROWS;
    self->block_samples = (size_t)BLOCK_ROWS * self->width * self->channels * (1 + self->floats);
    self->blocks = sr_arena_alloc(arena, self->block_count, sizeof(exr_block *));
    self->offsets = sr_arena_alloc(arena, self->block_count, sizeof *self->offsets);
    for (size_t i = 0; i < self->block_count; i++)
        self->blocks[i] = sr_arena_alloc(arena, 1, sizeof(exr_block) + 2 * self->block_samples);
    self->scratch = sr_arena_alloc(arena, (size_t)sr_pool_threads(pool), 4 * self->block_samples);
    self->compressors = sr_arena_alloc(arena, (size_t)sr_pool_threads(pool), sizeof(void *));
    for (int i = 0; i < sr_pool_threads(pool); i++) {
        self->compressors[i] = sr_required(libdeflate_alloc_compressor(COMPRESSION_LEVEL));
        sr_arena_adopt(arena, self->compressors[i], free_compressor);
    }
    return self;
}

/* A row's channels come one after another, in the order of their names. */
SR_KERNEL(split_row,
          (uint8_t *restrict low, uint8_t *restrict high, const uint8_t *restrict row, size_t width, int channels),
          (low, high, row, width, channels))
{
    for (int channel = channels - 1; channel >= 0; channel--, low += width, high += width)
        for (size_t x = 0; x < width; x++) {
            uint64_t pixel;
            memcpy(&pixel, row + sizeof pixel * x, sizeof pixel);
            const uint16_t half = (uint16_t)(pixel >> 16 * channel);
            low[x] = (uint8_t)half;
            high[x] = (uint8_t)(half >> 8);
        }
}

SR_KERNEL(split_float_row,
          (uint8_t *restrict low, uint8_t *restrict high, const uint8_t *restrict row, size_t width, int channels),
          (low, high, row, width, channels))
{
    for (int channel = channels - 1; channel >= 0; channel--, low += 2 * width, high += 2 * width)
        for (size_t x = 0; x < width; x++) {
            const uint8_t *bytes = row + sizeof(float) * (4 * x + (size_t)channel);
            low[2 * x] = bytes[0], high[2 * x] = bytes[1], low[2 * x + 1] = bytes[2], high[2 * x + 1] = bytes[3];
        }
}

SR_KERNEL(take_differences, (uint8_t *restrict to, const uint8_t *restrict bytes, size_t size), (to, bytes, size))
{
    to[0] = bytes[0];
    for (size_t i = 1; i < size; i++)
        to[i] = (uint8_t)(bytes[i] - bytes[i - 1] + 128);
}

static void encode_block(void *context, size_t index, int worker)
{
    const exr_encoder *self = context;
    const int top = (int)index * BLOCK_ROWS, rows = sr_min_int(BLOCK_ROWS, self->height - top);
    const size_t width = (size_t)self->width, row_samples = self->block_samples / BLOCK_ROWS,
                 samples = rows * row_samples;
    uint8_t *low = self->scratch + 4 * self->block_samples * worker, *high = low + samples,
            *differences = high + samples;
    for (int y = 0; y < rows; y++)
        (self->floats ? split_float_row : split_row)(
            low + y * row_samples, high + y * row_samples,
            self->rgba + sr_pixel_bytes(self->floats ? SR_LINEAR_FLOAT : SR_LINEAR_HALF) * width * (top + y), width,
            self->channels);
    take_differences(differences, low, 2 * samples);

    exr_block *result = self->blocks[index];
    result->top = top;
    /* Readers take a block that is no smaller than its pixels to be uncompressed. */
    result->size = (int32_t)libdeflate_zlib_compress(self->compressors[worker], differences, 2 * samples, result->data,
                                                     2 * samples - 1);
    if (result->size)
        return;
    result->size = (int32_t)(2 * samples);
    for (size_t i = 0; i < samples; i++) {
        result->data[2 * i] = low[i];
        result->data[2 * i + 1] = high[i];
    }
}

static sr_bytes bytes_of(const exr_block *part)
{
    return (sr_bytes){(const uint8_t *)part, sizeof *part + (size_t)part->size};
}

static bool encode(void *encoder, const uint8_t *rgba, sr_output *output, sr_error *error)
{
    exr_encoder *self = encoder;
    self->rgba = rgba;
    sr_pool_for(self->pool, self->block_count, encode_block, self);

    const sr_bytes table = {(const uint8_t *)self->offsets, self->block_count * sizeof *self->offsets};
    for (size_t i = 0, offset = self->header.size + table.size; i < self->block_count; i++) {
        self->offsets[i] = offset;
        offset += bytes_of(self->blocks[i]).size;
    }
    bool written = sr_output_write(output, self->header, error) && sr_output_write(output, table, error);
    for (size_t i = 0; i < self->block_count && written; i++)
        written = sr_output_write(output, bytes_of(self->blocks[i]), error);
    return written;
}

static const sr_image_encoding encoding = {start, encode};
const sr_sink_kind sr_sink_exr = {".exr", sr_image_file_check_still, SR_IMAGE_FILE_FUNCTIONS(encoding),
                                  .pixels = SR_LINEAR_HALF, .pixels_at_depth_16 = SR_LINEAR_HALF};
