#include "asset/av/frame_converter.h"

#include "asset/av/libav.h"
#include "base/kernel.h"

#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <stdlib.h>
#include <string.h>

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

/* With no tag, players take chroma to lie left, as in MPEG-2 and H.264, unless the range is JPEG's. Left to itself,
 * swscale takes it to lie in the middle, which moves colours by half a pixel. */
static void site_chroma(struct SwsContext *scaler, const AVFrame *frame)
{
    const AVPixFmtDescriptor *layout = SR_AVUTIL(av_pix_fmt_desc_get)(frame->format);
    const enum AVChromaLocation site = frame->chroma_location > 0 && frame->chroma_location < AVCHROMA_LOC_NB
                                           ? frame->chroma_location
                                       : frame->color_range == AVCOL_RANGE_JPEG ? AVCHROMA_LOC_CENTER
                                                                                : AVCHROMA_LOC_LEFT;
    /* In 256ths of the way from the first luma sample that it serves to the last. */
    const int across = site % 2 ? 0 : 128;
    const int down = site <= AVCHROMA_LOC_CENTER ? 128 : site <= AVCHROMA_LOC_TOP ? 0 : 256;
    SR_AVUTIL(av_opt_set_int)(scaler, "src_h_chr_pos", (int64_t)across * ((1 << layout->log2_chroma_w) - 1), 0);
    SR_AVUTIL(av_opt_set_int)(scaler, "src_v_chr_pos", (int64_t)down * ((1 << layout->log2_chroma_h) - 1), 0);
}

static int make_scaler(sr_frame_converter *self, const AVFrame *frame, int width, int height, bool deep)
{
    self->rgba = SR_AVUTIL(av_frame_alloc)();
    self->scaler = SR_SWSCALE(sws_alloc_context)();
    if (!self->rgba || !self->scaler)
        return AVERROR(ENOMEM);
    self->rgba->width = width;
    self->rgba->height = height;
    self->rgba->format = sr_libav_rgb_format(frame, deep);
    const int filter = width == frame->width && height == frame->height ? SWS_BILINEAR : SWS_BICUBIC;
    const struct {
        const char *name;
        int value;
    } options[] = {{"srcw", frame->width},
                   {"srch", frame->height},
                   {"src_format", frame->format},
                   {"dstw", width},
                   {"dsth", height},
                   {"dst_format", self->rgba->format},
                   {"sws_flags", filter | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP | SWS_ACCURATE_RND | SWS_BITEXACT}};
    int status = SR_AVUTIL(av_frame_get_buffer)(self->rgba, 0);
    for (size_t i = 0; status >= 0 && i < SR_COUNT(options); i++)
        status = SR_AVUTIL(av_opt_set_int)(self->scaler, options[i].name, options[i].value, 0);
    site_chroma(self->scaler, frame);
    if (status >= 0 && (status = SR_SWSCALE(sws_init_context)(self->scaler, NULL, NULL)) >= 0)
        honour_tags(self->scaler, frame, deep);
    return status;
}

static bool refuse(const sr_frame_converter *self, int status, sr_error *error)
{
    return sr_fail(error, status == AVERROR(ENOMEM) ? SR_SYSTEM_FAILURE : SR_BAD_INPUT, self->where,
                   "cannot convert the pixels of \"%s\": %s", self->name, SR_LIBAV_CAUSE(status));
}

static bool prepare(sr_frame_converter *self, const AVFrame *frame, int width, int height, bool deep, sr_error *error)
{
    sr_color_tags tags = sr_libav_color_tags(frame);
    tags.peak_nits = self->peak_nits;
    const int wanted[] = {frame->width,
                          frame->height,
                          frame->format,
                          frame->colorspace,
                          frame->color_range,
                          frame->chroma_location,
                          tags.primaries,
                          tags.transfer,
                          width,
                          height,
                          deep};
    _Static_assert(sizeof wanted == sizeof self->made_for, "they are compared whole");
    if (memcmp(wanted, self->made_for, sizeof wanted) == 0)
        return true;
    sr_frame_converter_release(self);
    tags.icc = self->icc;
    const int status = make_scaler(self, frame, width, height, deep);
    if (status < 0)
        return refuse(self, status, error);
    if (!sr_color_transform_init(&self->colors, &tags, deep, self->name, self->where, error))
        return false;
    memcpy(self->made_for, wanted, sizeof wanted);
    return true;
}

/* libav's planes are green, blue, red and alpha. */
#define INTERLEAVE(type)                                                                    \
    for (int y = 0; y < planes->height; y++) {                                              \
        __typeof__(type) *restrict row = (type *)rgba + (size_t)y * (size_t)width * 4;      \
        const type *from[4];                                                                \
        for (int i = 0; i < 4; i++)                                                         \
            from[i] = (const type *)(planes->data[i] + (ptrdiff_t)y * planes->linesize[i]); \
        SR_INDEPENDENT                                                                      \
        for (int x = 0; x < width; x++) {                                                   \
            row[4 * x] = from[2][x];                                                        \
            row[4 * x + 1] = from[0][x];                                                    \
            row[4 * x + 2] = from[1][x];                                                    \
            row[4 * x + 3] = from[3][x];                                                    \
        }                                                                                   \
    }

SR_KERNEL(interleave, (const AVFrame *planes, bool deep, void *rgba), (planes, deep, rgba))
{
    const int width = planes->width;
    if (deep) {
        INTERLEAVE(uint16_t)
    } else {
        INTERLEAVE(uint8_t)
    }
}

static void copy_upright(sr_frame_converter *self, const sr_picture *picture)
{
    const AVFrame *rgba = self->rgba;
    const ptrdiff_t pixel = picture->deep ? 8 : 4;
    if (!rgba->data[1]) {
        sr_copy_upright(self->orientation, rgba->data[0], rgba->linesize[0], pixel, picture->rgba, picture->width,
                        picture->height);
    } else if (sr_is_upright(self->orientation)) {
        interleave(rgba, picture->deep, picture->rgba);
    } else {
        if (!self->packed)
            self->packed = sr_alloc_aligned((size_t)pixel * (size_t)rgba->width * (size_t)rgba->height);
        interleave(rgba, picture->deep, self->packed);
        sr_copy_upright(self->orientation, self->packed, pixel * rgba->width, pixel, picture->rgba, picture->width,
                        picture->height);
    }
}

bool sr_frame_convert(sr_frame_converter *self, const AVFrame *frame, const sr_picture *picture, sr_error *error)
{
    const bool swaps = self->orientation.swaps;
    if (!prepare(self, frame, swaps ? picture->height : picture->width, swaps ? picture->width : picture->height,
                 picture->deep, error))
        return false;
    const int status = SR_SWSCALE(sws_scale)(self->scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
                                             frame->height, self->rgba->data, self->rgba->linesize);
    if (status < 0)
        return refuse(self, status, error);
    copy_upright(self, picture);
    if (self->colors.apply)
        self->colors.apply(self->colors.state, picture->rgba, (size_t)picture->width * (size_t)picture->height);
    return true;
}

void sr_frame_converter_release(sr_frame_converter *self)
{
    SR_SWSCALE(sws_freeContext)(self->scaler);
    self->scaler = NULL;
    free(self->packed);
    self->packed = NULL;
    sr_color_transform_release(&self->colors);
    SR_AVUTIL(av_frame_free)(&self->rgba);
    memset(self->made_for, 0, sizeof self->made_for);
}
