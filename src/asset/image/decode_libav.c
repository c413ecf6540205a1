/* Every image format but PNG. The bytes go straight to a decoder, so no demuxer can follow a name inside them. */
#include "asset/image/decoders.h"

#include "asset/av/libav.h"
#include "asset/image/tiff_tags.h"
#include "base/number.h"

#include <libavutil/pixdesc.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    enum AVCodecID codec;
    const char *magic;
} image_format;

static const image_format formats[] = {
    {"JPEG", AV_CODEC_ID_MJPEG, "\xff\xd8\xff"},
    {"TIFF", AV_CODEC_ID_TIFF, "II*"},
    {"TIFF", AV_CODEC_ID_TIFF, "MM"},
    {"BMP", AV_CODEC_ID_BMP, "BM"},
    {"GIF", AV_CODEC_ID_GIF, "GIF8"},
    {"WebP", AV_CODEC_ID_WEBP, "RIFF"},
    {"PSD", AV_CODEC_ID_PSD, "8BPS"},
    {"DDS", AV_CODEC_ID_DDS, "DDS "},
    {"PGM", AV_CODEC_ID_PGM, "P2"},
    {"PGM", AV_CODEC_ID_PGM, "P5"},
    {"PPM", AV_CODEC_ID_PPM, "P3"},
    {"PPM", AV_CODEC_ID_PPM, "P6"},
    {"PAM", AV_CODEC_ID_PAM, "P7"},
};

/* TGA has no signature, but few other files hold a legal palette flag, image type and depth in these places. */
static bool looks_like_tga(sr_bytes bytes)
{
    if (bytes.size < 18)
        return false;
    const int has_palette = bytes.data[1], type = bytes.data[2] & ~8, depth = bytes.data[16];
    return has_palette <= 1 && type >= 1 && type <= 3 && depth >= 8 && depth <= 32;
}

static const image_format *identify(sr_bytes bytes)
{
    static const image_format tga = {"TGA", AV_CODEC_ID_TARGA};
    for (size_t i = 0; i < SR_COUNT(formats); i++)
        if (bytes.size > 4 && memcmp(bytes.data, formats[i].magic, strlen(formats[i].magic)) == 0)
            return &formats[i];
    return looks_like_tga(bytes) ? &tga : NULL;
}

const char *sr_libav_format(sr_bytes start)
{
    const image_format *format = identify(start);
    return format ? format->name : NULL;
}

static void divide_by_alpha(const sr_decoding *job)
{
    for (size_t i = 0; i < (size_t)job->width * job->height; i++) {
        uint16_t *pixel = job->rgba + 4 * i;
        const uint32_t alpha = pixel[3];
        for (int channel = 0; channel < 3 && alpha; channel++)
            pixel[channel] = (uint16_t)((FFMIN(pixel[channel], alpha) * UINT16_MAX + alpha / 2) / alpha);
    }
}

int sr_libav_decode_still(AVCodecContext *decoder, sr_bytes bytes, AVFrame *frame)
{
    /* The decoder counts its rows' padding too; the exact limit is applied to what it returns. */
    decoder->max_pixels = SR_MAX_IMAGE_PIXELS + 64 * SR_MAX_IMAGE_SIDE;
    decoder->flags |= AV_CODEC_FLAG_BITEXACT;
    /* Refuse damage rather than paint over it; but to the TIFF decoder, even a tag it does not know is damage. */
    decoder->err_recognition = decoder->codec_id == AV_CODEC_ID_TIFF ? 0 : AV_EF_EXPLODE;
    AVPacket *packet = SR_AVCODEC(av_packet_alloc)();
    int status = packet ? SR_AVCODEC(av_new_packet)(packet, (int)FFMIN(bytes.size, INT_MAX)) : AVERROR(ENOMEM);
    if (status >= 0) {
        memcpy(packet->data, bytes.data, bytes.size);
        status = SR_AVCODEC(avcodec_open2)(decoder, NULL, NULL);
    }
    if (status >= 0)
        status = SR_AVCODEC(avcodec_send_packet)(decoder, packet);
    if (status >= 0)
        status = SR_AVCODEC(avcodec_receive_frame)(decoder, frame);
    SR_AVCODEC(av_packet_free)(&packet);
    return status;
}

/* swscale would take such a frame through YUV and lose its low bits. */
static bool is_deep_rgb_or_grey(const AVFrame *frame)
{
    const AVPixFmtDescriptor *layout = SR_AVUTIL(av_pix_fmt_desc_get)(frame->format);
    return layout->comp[0].depth == 16 && (layout->flags & AV_PIX_FMT_FLAG_RGB || layout->nb_components <= 2);
}

static int convert_to_rgba(AVFrame *frame)
{
    const enum AVPixelFormat format = sr_libav_rgb_format(frame, false);
    struct SwsContext *scaler = SR_SWSCALE(sws_getContext)(
        frame->width, frame->height, frame->format, frame->width, frame->height, format,
        SWS_BILINEAR | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND | SWS_BITEXACT, NULL, NULL, NULL);
    AVFrame *rgba = SR_AVUTIL(av_frame_alloc)();
    int status = AVERROR(ENOSYS);
    if (scaler && rgba) {
        rgba->width = frame->width;
        rgba->height = frame->height;
        rgba->format = format;
        status = SR_AVUTIL(av_frame_get_buffer)(rgba, 0);
    }
    if (status >= 0) {
        status = SR_SWSCALE(sws_scale)(scaler, (const uint8_t *const *)frame->data, frame->linesize, 0, frame->height,
                                       rgba->data, rgba->linesize);
        SR_AVUTIL(av_frame_unref)(frame);
        SR_AVUTIL(av_frame_move_ref)(frame, rgba);
    }
    SR_AVUTIL(av_frame_free)(&rgba);
    SR_SWSCALE(sws_freeContext)(scaler);
    return status;
}

static void copy_pixels(const sr_decoding *job, const AVFrame *frame)
{
    const AVPixFmtDescriptor *layout = SR_AVUTIL(av_pix_fmt_desc_get)(frame->format);
    const int scale = layout->comp[0].depth == 8 ? 257 : 1, last = layout->nb_components - 1;
    uint16_t *line = sr_alloc((size_t)job->width, sizeof *line);
    for (int y = 0; y < job->height; y++)
        for (int channel = 0; channel < 4; channel++) {
            const int colour = last >= 2 ? channel : 0;
            if (channel == 3 && !(layout->flags & AV_PIX_FMT_FLAG_ALPHA))
                memset(line, 0xff, job->width * sizeof *line);
            else
                SR_AVUTIL(av_read_image_line)
            (line, (const uint8_t **)frame->data, frame->linesize, layout, 0, y, channel == 3 ? last : colour,
             job->width, 0);
            for (int x = 0; x < job->width; x++)
                job->rgba[((size_t)y * job->width + x) * 4 + channel] = (uint16_t)(line[x] * scale);
        }
    free(line);
}

/* FFmpeg 5 reports the orientation of a JPEG as a matrix, that of a WebP as text, and that of a TIFF not at all. */
static sr_orientation orientation_of(const sr_decoding *job, const AVFrame *frame, bool tiff)
{
    const AVFrameSideData *matrix = SR_AVUTIL(av_frame_get_side_data)(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const AVDictionaryEntry *text = SR_AVUTIL(av_dict_get)(frame->metadata, "Orientation", NULL, 0);
    if (tiff)
        return sr_orientation_of_exif(sr_tiff_tag(job->bytes, SR_TIFF_ORIENTATION));
    int64_t exif = 0;
    if (text)
        sr_scan_whole(text->value + strspn(text->value, " "), &exif);
    return matrix ? sr_orientation_of_matrix((const int32_t *)matrix->data) : sr_orientation_of_exif((size_t)exif);
}

static void read_tags(sr_decoding *job, const AVFrame *frame, enum AVCodecID codec)
{
    enum { SEPARATED = 5 };
    const AVPixFmtDescriptor *layout = SR_AVUTIL(av_pix_fmt_desc_get)(frame->format);
    const bool tiff = codec == AV_CODEC_ID_TIFF;
    job->orientation = orientation_of(job, frame, tiff);
    job->deep = is_deep_rgb_or_grey(frame);
    job->tags = sr_libav_color_tags(frame);
    if (job->tags.icc.size)
        job->tags.icc.data = sr_arena_copy(job->arena, job->tags.icc.data, job->tags.icc.size);
    /* A JPEG has no alpha, so its fourth channel was black ink. */
    if (tiff ? sr_tiff_tag(job->bytes, SR_TIFF_PHOTOMETRIC) == SEPARATED
             : codec == AV_CODEC_ID_MJPEG && layout->nb_components == 4)
        job->tags.model = SR_MODEL_CMYK;
}

static bool decode(sr_decoding *job, const image_format *format, AVCodecContext *decoder, AVFrame *frame)
{
    int status = sr_libav_decode_still(decoder, job->bytes, frame);
    /* A decoder gives this answer, and forgets the size, when an image is past max_pixels. */
    if (status == AVERROR(EINVAL))
        return sr_fail(job->error, SR_BAD_INPUT, job->where,
                       "\"%s\" is a %s image that is damaged or past the limit of %d megapixels", job->name,
                       format->name, SR_MAX_IMAGE_PIXELS >> 20);
    if (status >= 0 && !sr_decoding_allocate(job, frame->width, frame->height))
        return false;
    if (status >= 0)
        read_tags(job, frame, format->codec);
    if (status >= 0 && !job->deep)
        status = convert_to_rgba(frame);
    if (status < 0)
        return sr_decoding_damaged(job, format->name, SR_LIBAV_CAUSE(status));
    copy_pixels(job, frame);
    enum { ASSOCIATED_ALPHA = 1 }; /* which libavcodec does not report */
    if (format->codec == AV_CODEC_ID_TIFF && sr_tiff_tag(job->bytes, SR_TIFF_EXTRA_SAMPLES) == ASSOCIATED_ALPHA)
        divide_by_alpha(job);
    return true;
}

bool sr_decode_libav(sr_decoding *job)
{
    const image_format *format = identify(job->bytes);
    if (!format)
        return sr_fail(job->error, SR_BAD_INPUT, job->where,
                       "\"%s\" is not an image; use PNG, JPEG, SVG, TIFF, BMP, TGA, WebP, GIF, PSD, DDS or PPM",
                       job->name);
    if (!sr_libav_load_codecs(job->name, job->where, job->error))
        return false;
    AVCodecContext *decoder = SR_AVCODEC(avcodec_alloc_context3)(SR_AVCODEC(avcodec_find_decoder)(format->codec));
    AVFrame *frame = SR_AVUTIL(av_frame_alloc)();
    const bool decoded = decoder && frame ? decode(job, format, decoder, frame)
                                          : sr_fail(job->error, SR_SYSTEM_FAILURE, job->where, "out of memory");
    SR_AVUTIL(av_frame_free)(&frame);
    SR_AVCODEC(avcodec_free_context)(&decoder);
    return decoded;
}
