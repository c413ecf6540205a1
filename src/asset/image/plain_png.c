#include "asset/image/plain_png.h"

#include "asset/image/image.h"
#include "base/kernel.h"

#include <libavutil/intreadwrite.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_BYTES = 8, CHUNK_OVERHEAD = 12, HEADER_BYTES = 13, COLOUR_RGB = 2, COLOUR_RGBA = 6 };
enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };
/* Pixels are loaded four bytes at a time, even when they have three. */
enum { SLACK_BYTES = 4 };

static bool parse_header(sr_plain_png *png, const uint8_t *data)
{
    const uint32_t width = AV_RB32(data), height = AV_RB32(data + 4);
    if (!width || !height || width > SR_MAX_IMAGE_SIDE || height > SR_MAX_IMAGE_SIDE ||
        width * height > SR_MAX_IMAGE_PIXELS)
        return false;
    png->width = (int)width;
    png->height = (int)height;
    png->channels = data[9] == COLOUR_RGB ? 3 : 4;
    return data[8] == 8 && (data[9] == COLOUR_RGB || data[9] == COLOUR_RGBA) && !data[10] && !data[11] && !data[12];
}

static bool changes_picture(const uint8_t *type, const uint8_t *data, size_t size)
{
    static const char chunks[][5] = {"tRNS", "acTL", "eXIf", "iCCP"};
    for (size_t i = 0; i < SR_COUNT(chunks); i++)
        if (memcmp(type, chunks[i], 4) == 0)
            return true;
    return memcmp(type, "cICP", 4) == 0 && (size != 4 || data[0] != 1 || (data[1] != 1 && data[1] != 13));
}

bool sr_plain_png_parse(sr_plain_png *png, sr_bytes file)
{
    if (file.size < SIGNATURE_BYTES || memcmp(file.data, "\x89PNG\r\n\x1a\n", SIGNATURE_BYTES) != 0)
        return false;
    png->packed.count = 0;
    SR_RESERVE(png->packed, file.size);
    for (size_t at = SIGNATURE_BYTES; file.size - at >= CHUNK_OVERHEAD;) {
        const size_t size = AV_RB32(file.data + at);
        const uint8_t *type = file.data + at + 4, *data = type + 4;
        if (size > file.size - at - CHUNK_OVERHEAD || libdeflate_crc32(0, type, size + 4) != AV_RB32(data + size))
            return false;
        if (at == SIGNATURE_BYTES) {
            if (memcmp(type, "IHDR", 4) != 0 || size != HEADER_BYTES || !parse_header(png, data))
                return false;
        } else if (memcmp(type, "IDAT", 4) == 0) {
            memcpy(png->packed.items + png->packed.count, data, size);
            png->packed.count += size;
        } else if (memcmp(type, "IEND", 4) == 0) {
            return png->packed.count > 0;
        } else if (changes_picture(type, data, size)) {
            return false;
        }
        at += size + CHUNK_OVERHEAD;
    }
    return false;
}

/* Each pixel waits for the one to its left, so only its own channels can share a vector. They sit in the first four
 * lanes, as eight lanes make a whole register. */
typedef int16_t lanes __attribute__((vector_size(16)));
typedef uint8_t lane_bytes __attribute__((vector_size(16)));
typedef uint32_t lane_words __attribute__((vector_size(16)));

SR_INLINE lanes load(const uint8_t *pixel)
{
    const lane_bytes bytes = (lane_bytes)(lane_words){AV_RN32(pixel)}, zero = {0};
    const lanes wide =
        (lanes)__builtin_shufflevector(bytes, zero, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? wide : wide >> 8 & UINT8_MAX;
}

SR_INLINE void store(uint8_t *pixel, lanes value, uint32_t opaque)
{
    const lane_bytes bytes = (lane_bytes)(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? value : value << 8);
    const lane_bytes narrow =
        __builtin_shufflevector(bytes, bytes, 0, 2, 4, 6, 8, 10, 12, 14, 0, 2, 4, 6, 8, 10, 12, 14);
    const uint32_t word = ((lane_words)narrow)[0] | opaque;
    memcpy(pixel, &word, sizeof word);
}

SR_INLINE lanes magnitude(lanes x)
{
    lanes result = {0};
    for (int i = 0; i < 8; i++)
        result[i] = (int16_t)(x[i] < 0 ? -x[i] : x[i]);
    return result;
}

SR_INLINE lanes choose(lanes mask, lanes yes, lanes no)
{
    return (mask & yes) | (~mask & no);
}

SR_INLINE lanes paeth(lanes left, lanes up, lanes corner)
{
    const lanes from_left = magnitude(up - corner), from_up = magnitude(left - corner),
                from_corner = magnitude(left + (up - corner - corner));
    return choose((from_left > from_up) | (from_left > from_corner), choose(from_up > from_corner, corner, up), left);
}

/* `above` and `rgba` have four bytes a pixel, whatever `raw` has. */
typedef struct {
    const uint8_t *raw, *above;
    uint8_t *rgba;
    int width, channels;
    uint32_t opaque; /* the bits of alpha, if the file has none */
} row;

SR_INLINE void undo_in_turn(row at, int filter)
{
    lanes left = {0}, corner = {0};
    for (size_t x = 0; x < (size_t)at.width; x++) {
        const lanes up = load(at.above + 4 * x);
        const lanes guess = filter == FILTER_SUB       ? left
                            : filter == FILTER_AVERAGE ? (left + up) >> 1
                                                       : paeth(left, up, corner);
        left = (lanes)((lane_bytes)load(at.raw + at.channels * x) + (lane_bytes)guess);
        corner = up;
        store(at.rgba + 4 * x, left, at.opaque);
    }
}

/* Four pixels at a time. */
SR_INLINE int undo_up_in_fours(row at)
{
    const lane_bytes opaque = (lane_bytes)((lane_words){0} + at.opaque);
    int x = 0;
    for (; x + 4 <= at.width; x += 4) {
        lane_bytes raw, up;
        memcpy(&raw, at.raw + at.channels * x, sizeof raw);
        memcpy(&up, at.above + 4 * x, sizeof up);
        if (at.channels == 3)
            raw = __builtin_shufflevector(raw, raw, 0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11);
        raw = (raw + up) | opaque;
        memcpy(at.rgba + 4 * x, &raw, sizeof raw);
    }
    return x;
}

SR_KERNEL(undo_filter, (row at, int filter), (at, filter))
{
    if (filter == FILTER_SUB)
        undo_in_turn(at, FILTER_SUB);
    else if (filter == FILTER_AVERAGE)
        undo_in_turn(at, FILTER_AVERAGE);
    else if (filter == FILTER_PAETH)
        undo_in_turn(at, FILTER_PAETH);
    else
        for (int x = undo_up_in_fours(at); x < at.width; x++)
            store(at.rgba + 4 * x, load(at.raw + at.channels * x) + load(at.above + 4 * x), at.opaque);
}

bool sr_plain_png_decode(sr_plain_png *png, uint8_t *rgba)
{
    const size_t stride = 1 + (size_t)png->width * png->channels, size = stride * png->height;
    const size_t rgba_stride = (size_t)png->width * 4;
    SR_RESERVE(png->rows, size + SLACK_BYTES + rgba_stride);
    memset(png->rows.items + size, 0, SLACK_BYTES + rgba_stride);
    const uint8_t *const zeros = png->rows.items + size;

    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const bool whole = inflater && libdeflate_zlib_decompress(inflater, png->packed.items, png->packed.count,
                                                              png->rows.items, size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    if (!whole)
        return false;

    const uint8_t alpha[4] = {[3] = png->channels == 3 ? UINT8_MAX : 0};
    uint32_t opaque = 0;
    memcpy(&opaque, alpha, sizeof opaque);
    for (size_t y = 0; y < (size_t)png->height; y++) {
        const uint8_t *line = png->rows.items + y * stride, filter = line[0];
        if (filter > FILTER_PAETH)
            return false;
        uint8_t *out = rgba + y * rgba_stride;
        const uint8_t *above = y && filter != FILTER_NONE ? out - rgba_stride : zeros;
        undo_filter((row){line + 1, above, out, png->width, png->channels, opaque}, filter);
    }
    return true;
}

void sr_plain_png_release(sr_plain_png *png)
{
    free(png->packed.items);
    free(png->rows.items);
    *png = (sr_plain_png){0};
}
