#include "asset/picture.h"

#include "asset/libav.h"

#include <libavutil/pixdesc.h>
#include <stdlib.h>
#include <string.h>

sr_turn sr_turn_of(const int32_t *matrix)
{
    if (!matrix)
        return (sr_turn){0};
    const bool swaps = llabs(matrix[1]) > llabs(matrix[0]);
    return (sr_turn){swaps, matrix[swaps ? 3 : 0] < 0, matrix[swaps ? 1 : 4] < 0};
}

/* With no tag, players take high definition to be BT.709 and anything smaller to be BT.601. */
static int matrix_of(const AVFrame *frame)
{
    if (frame->colorspace != AVCOL_SPC_UNSPECIFIED)
        return frame->colorspace;
    return FFMAX(frame->width, frame->height) >= 1280 || FFMIN(frame->width, frame->height) > 576 ? SWS_CS_ITU709
                                                                                                  : SWS_CS_ITU601;
}

static void honour_tags(struct SwsContext *scaler, const AVFrame *frame, bool deep)
{
    const AVPixFmtDescriptor *layout = SR_AVUTIL(av_pix_fmt_desc_get)(frame->format);
    if (layout->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL))
        return;
    const bool grey = layout->nb_components <= 2;
    const bool full = frame->color_range == AVCOL_RANGE_JPEG || (grey && frame->color_range != AVCOL_RANGE_MPEG);
    const int *matrix = SR_SWSCALE(sws_getCoefficients)(matrix_of(frame));
    /* swscale puts video's white at 255 * 256 rather than 65535. */
    const int unity = 1 << 16, contrast = deep && !full ? unity / 256 * 257 : unity;
    SR_SWSCALE(sws_setColorspaceDetails)(scaler, matrix, full, matrix, 1, 0, contrast, unity);
}

static int prepare(sr_converter *self, const AVFrame *frame, int width, int height, bool deep)
{
    const int wanted[] = {frame->width,       frame->height, frame->format, frame->colorspace,
                          frame->color_range, width,         height};
    _Static_assert(sizeof wanted == sizeof self->made_for, "they are compared whole");
    if (self->scaler && memcmp(wanted, self->made_for, sizeof wanted) == 0)
        return 0;
    sr_converter_release(self);
    memcpy(self->made_for, wanted, sizeof wanted);
    self->rgba = SR_AVUTIL(av_frame_alloc)();
    if (!self->rgba)
        return AVERROR(ENOMEM);
    self->rgba->width = width;
    self->rgba->height = height;
    self->rgba->format = deep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
    const int status = SR_AVUTIL(av_frame_get_buffer)(self->rgba, 0);
    if (status < 0)
        return status;
    const int filter = width == frame->width && height == frame->height ? SWS_BILINEAR : SWS_BICUBIC;
    self->scaler = SR_SWSCALE(sws_getContext)(
        frame->width, frame->height, frame->format, width, height, self->rgba->format,
        filter | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP | SWS_ACCURATE_RND | SWS_BITEXACT, NULL, NULL, NULL);
    if (!self->scaler)
        return AVERROR(ENOSYS);
    honour_tags(self->scaler, frame, deep);
    return 0;
}

static void copy_upright(const AVFrame *rgba, sr_turn turn, const sr_picture *picture)
{
    const ptrdiff_t pixel = picture->deep ? 8 : 4, line = rgba->linesize[0];
    const ptrdiff_t across = turn.swaps ? line : pixel, down = turn.swaps ? pixel : line;
    const ptrdiff_t step = turn.flips_x ? -across : across;
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *from = rgba->data[0] + (turn.flips_y ? picture->height - 1 - y : y) * down +
                              (turn.flips_x ? picture->width - 1 : 0) * across;
        uint8_t *row = (uint8_t *)picture->rgba + pixel * picture->width * y;
        if (step == pixel)
            memcpy(row, from, (size_t)(pixel * picture->width));
        else if (picture->deep)
            for (ptrdiff_t x = 0; x < picture->width; x++)
                memcpy(row + 8 * x, from + step * x, 8);
        else
            for (ptrdiff_t x = 0; x < picture->width; x++)
                memcpy(row + 4 * x, from + step * x, 4);
    }
}

int sr_convert(sr_converter *self, const AVFrame *frame, sr_turn turn, const sr_picture *picture)
{
    int status = prepare(self, frame, turn.swaps ? picture->height : picture->width,
                         turn.swaps ? picture->width : picture->height, picture->deep);
    if (status >= 0)
        status = SR_SWSCALE(sws_scale)(self->scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
                                       frame->height, self->rgba->data, self->rgba->linesize);
    if (status >= 0)
        copy_upright(self->rgba, turn, picture);
    return status;
}

void sr_converter_release(sr_converter *self)
{
    SR_SWSCALE(sws_freeContext)(self->scaler);
    SR_AVUTIL(av_frame_free)(&self->rgba);
    *self = (sr_converter){0};
}
