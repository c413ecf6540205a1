/* TGA stills and sequences, as plain as the format allows so that every engine and texture tool reads them: no
 * compression, and the bottom row first. */
#include "base/maths.h"
#include "media/encode/image_file.h"
#include "media/kind.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

enum { HEADER_BYTES = 18, LONGEST_ID = 255, TRUE_COLOR = 2 };

typedef struct {
    size_t width, height, channels, header_bytes;
    uint8_t file[];
} tga_encoder;

/* The tags go in the image's ID, as many as it has room for. */
static size_t put_tags(uint8_t *id, const sr_provenance *provenance)
{
    size_t used = 0;
    for (const sr_tag *tag = provenance->tags; tag < provenance->tags + provenance->tag_count; tag++) {
        const size_t key = strlen(tag->key) + 1, value = strlen(tag->value) + 1;
        if (used + key + value > LONGEST_ID)
            break;
        memcpy(mempcpy(id + used, tag->key, key), tag->value, value);
        used += key + value;
    }
    return used;
}

static void *start(sr_arena *arena, const sr_clip *clip, sr_pool *pool)
{
    (void)pool;
    const size_t width = (size_t)clip->width, height = (size_t)clip->height, channels = clip->transparent ? 4 : 3;
    tga_encoder *self = sr_arena_alloc(arena, 1, sizeof *self + HEADER_BYTES + LONGEST_ID + width * height * channels);
    *self = (tga_encoder){width, height, channels};
    uint8_t *header = self->file;
    header[0] = (uint8_t)put_tags(header + HEADER_BYTES, &clip->provenance);
    header[2] = TRUE_COLOR;
    AV_WL16(header + 12, width);
    AV_WL16(header + 14, height);
    header[16] = (uint8_t)(8 * channels);
    header[17] = clip->transparent ? 8 : 0; /* bits of alpha */
    self->header_bytes = HEADER_BYTES + header[0];
    return self;
}

SR_INLINE void swap_channels(uint8_t *restrict to, const uint8_t *restrict row, size_t width, size_t channels)
{
    for (size_t x = 0; x < width; x++)
        for (size_t c = 0; c < channels; c++)
            to[channels * x + c] = row[4 * x + (c < 3 ? 2 - c : c)];
}

SR_KERNEL(tga_row, (uint8_t *restrict to, const uint8_t *restrict row, size_t width, size_t channels),
          (to, row, width, channels))
{
    if (channels == 4)
        swap_channels(to, row, width, 4);
    else
        swap_channels(to, row, width, 3);
}

static bool encode(void *encoder, const uint8_t *rgba, sr_output *output, sr_error *error)
{
    tga_encoder *self = encoder;
    uint8_t *to = self->file + self->header_bytes;
    for (size_t y = self->height; y-- > 0; to += self->width * self->channels)
        tga_row(to, rgba + 4 * self->width * y, self->width, self->channels);
    return sr_output_write(output, (sr_bytes){self->file, (size_t)(to - self->file)}, error);
}

static const sr_image_encoding encoding = {start, encode};
const sr_sink_kind sr_sink_tga = {".tga", sr_image_file_check_still, SR_IMAGE_FILE_FUNCTIONS(encoding)};
