#include "asset/image/exr.h"

#include "asset/av/libav.h"
#include "asset/image/image.h"
#include "base/half.h"

#include <libavutil/pixdesc.h>
#include <string.h>

enum { HEADER_START = 8, MULTIPART = 0x10, CHANNEL_FIELD_BYTES = 16 };

bool sr_exr_recognised(sr_bytes start)
{
    return start.size >= HEADER_START && memcmp(start.data, "\x76\x2f\x31\x01", 4) == 0;
}

/* ---- What libavcodec passes over without a word ---- */

static sr_bytes take_bytes(sr_bytes *rest, size_t size)
{
    const sr_bytes taken = {rest->data, size < rest->size ? size : rest->size};
    *rest = (sr_bytes){rest->data + taken.size, rest->size - taken.size};
    return taken;
}

/* Empty at the end of a list, or of the bytes. */
static const char *take_name(sr_bytes *rest)
{
    const size_t length = strnlen((const char *)rest->data, rest->size);
    return length < rest->size ? (const char *)take_bytes(rest, length + 1).data : "";
}

static void take_integers(sr_bytes *rest, int32_t *integers, size_t count)
{
    const sr_bytes taken = take_bytes(rest, count * sizeof *integers);
    memcpy(integers, taken.data, taken.size);
}

static void add_unread(sr_exr *self, const char *first, const char *second)
{
    const size_t used = strlen(self->unread);
    snprintf(self->unread + used, sizeof self->unread - used, "%s%s%s", used ? ", " : "", first, second);
}

static void list_channels(sr_exr *self, sr_bytes list)
{
    /* Names are sorted, so colour comes before a Y, which counts only in a grey picture. */
    const char *read = "RGBAY";
    for (const char *name; *(name = take_name(&list)); take_bytes(&list, CHANNEL_FIELD_BYTES)) {
        read = strcmp(name, "R") == 0 ? "RGBA" : read;
        if (name[1] || !strchr(read, name[0]))
            add_unread(self, "channel ", name);
    }
}

static void list_unread(sr_exr *self, sr_bytes rest)
{
    int32_t data[4] = {0}, display[4] = {0};
    self->unread[0] = '\0';
    if (take_bytes(&rest, HEADER_START).data[5] & MULTIPART)
        add_unread(self, "the parts after the first", "");
    for (const char *name; *(name = take_name(&rest));) {
        int32_t size = 0;
        take_name(&rest);
        take_integers(&rest, &size, 1);
        sr_bytes value = take_bytes(&rest, (size_t)size);
        if (strcmp(name, "channels") == 0)
            list_channels(self, value);
        else if (strcmp(name, "dataWindow") == 0 || strcmp(name, "displayWindow") == 0)
            take_integers(&value, name[1] == 'a' ? data : display, 4);
    }
    if (data[0] < display[0] || data[1] < display[1] || data[2] > display[2] || data[3] > display[3])
        add_unread(self, "the pixels outside the display window", "");
}

/* ---- Pixels ---- */

/* FFmpeg 5 widens halves to floats, and later versions do not. A channel of whole numbers comes as 16 bits. */
static float read_sample(const AVPixFmtDescriptor *layout, const AVFrame *frame, int component, int x, int y)
{
    const AVComponentDescriptor *where = &layout->comp[component];
    const uint8_t *at =
        frame->data[where->plane] + (ptrdiff_t)y * frame->linesize[where->plane] + x * where->step + where->offset;
    float single = 0;
    uint16_t narrow = 0;
    if (where->depth == 32)
        return *(float *)memcpy(&single, at, sizeof single);
    memcpy(&narrow, at, sizeof narrow);
    return layout->flags & AV_PIX_FMT_FLAG_FLOAT ? sr_from_half(narrow) : (float)narrow / UINT16_MAX;
}

static void copy_pixels(sr_exr *self, const AVFrame *frame)
{
    const AVPixFmtDescriptor *layout = SR_AVUTIL(av_pix_fmt_desc_get)(frame->format);
    const int last = layout->nb_components - 1;
    if (!(layout->flags & AV_PIX_FMT_FLAG_FLOAT))
        add_unread(self, "the low 16 bits of whole numbers", "");
    self->width = frame->width;
    self->height = frame->height;
    SR_RESERVE(self->rgba, (size_t)self->width * (size_t)self->height * 4);
    float *pixel = self->rgba.items;
    for (int y = 0; y < self->height; y++)
        for (int x = 0; x < self->width; x++, pixel += 4) {
            for (int channel = 0; channel < 3; channel++)
                pixel[channel] = read_sample(layout, frame, last >= 2 ? channel : 0, x, y);
            pixel[3] = layout->flags & AV_PIX_FMT_FLAG_ALPHA ? read_sample(layout, frame, last, x, y) : 1;
        }
}

/* The decoder drops the status of each block, and would leave a damaged one blank. */
static int run_blocks(AVCodecContext *decoder, int (*block)(AVCodecContext *, void *, int, int), void *argument,
                      int *statuses, int count)
{
    int *worst = decoder->opaque;
    for (int i = 0; i < count; i++) {
        const int status = block(decoder, argument, i, 0);
        *worst = FFMIN(*worst, status);
        if (statuses)
            statuses[i] = status;
    }
    return 0;
}

bool sr_exr_decode(sr_exr *exr, sr_bytes bytes, const char *path, sr_error *error)
{
    if (!sr_libav_load_codecs(path, SR_NOWHERE, error))
        return false;
    list_unread(exr, bytes);
    AVCodecContext *decoder = SR_AVCODEC(avcodec_alloc_context3)(SR_AVCODEC(avcodec_find_decoder)(AV_CODEC_ID_EXR));
    AVFrame *frame = SR_AVUTIL(av_frame_alloc)();
    int status = AVERROR(ENOMEM), worst_block = 0;
    if (decoder && frame) {
        decoder->opaque = &worst_block;
        decoder->execute2 = run_blocks;
        status = sr_libav_decode_still(decoder, bytes, frame);
    }
    status = status < 0 ? status : worst_block;
    if (status >= 0)
        copy_pixels(exr, frame);
    SR_AVUTIL(av_frame_free)(&frame);
    SR_AVCODEC(avcodec_free_context)(&decoder);
    if (status == AVERROR(ENOMEM))
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "out of memory");
    return status >= 0 ||
           sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   "\"%s\" is an EXR image that is damaged, past the limit of %d megapixels, or without channels R, G "
                   "and B, or Y, of one type: %s",
                   path, SR_MAX_IMAGE_PIXELS >> 20, SR_LIBAV_CAUSE(status));
}
