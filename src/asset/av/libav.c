#include "asset/av/libav.h"

#include <dlfcn.h>
#include <libavutil/pixdesc.h>
#include <pthread.h>

/* FFmpeg has one log level for the whole process. If the process had FFmpeg already, the level is not ours to set. */
static void silence_if_ours(void)
{
    void *theirs = dlopen(SR_AVUTIL_FILE, RTLD_LAZY | RTLD_NOLOAD);
    if (theirs)
        dlclose(theirs);
    else if (sr_lazy_load(SR_AVUTIL_FILE, &(sr_error){0}))
        SR_AVUTIL(av_log_set_level)(AV_LOG_QUIET);
}

static bool load(const char *library, const char *for_file, sr_where where, sr_error *error)
{
    sr_error cause = {0};
    return sr_lazy_load(library, &cause) ||
           sr_fail(error, SR_SYSTEM_FAILURE, where, "\"%s\" needs FFmpeg: %.600s", for_file, cause.message);
}

bool sr_libav_load_codecs(const char *for_file, sr_where where, sr_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_if_ours);
    return load(SR_AVUTIL_FILE, for_file, where, error) && load(SR_AVCODEC_FILE, for_file, where, error) &&
           load(SR_SWSCALE_FILE, for_file, where, error);
}

bool sr_libav_load(const char *for_file, sr_where where, sr_error *error)
{
    return sr_libav_load_codecs(for_file, where, error) && load(SR_AVFORMAT_FILE, for_file, where, error) &&
           load(SR_SWRESAMPLE_FILE, for_file, where, error);
}

const char *sr_libav_cause(int status, char text[AV_ERROR_MAX_STRING_SIZE])
{
    SR_AVUTIL(av_strerror)(status, text, AV_ERROR_MAX_STRING_SIZE);
    return text;
}

sr_color_tags sr_libav_color_tags(const AVFrame *frame)
{
    const AVPixFmtDescriptor *layout = SR_AVUTIL(av_pix_fmt_desc_get)(frame->format);
    const AVFrameSideData *icc = SR_AVUTIL(av_frame_get_side_data)(frame, AV_FRAME_DATA_ICC_PROFILE);
    const bool grey = layout->nb_components <= 2 && !(layout->flags & AV_PIX_FMT_FLAG_PAL);
    const bool implied = frame->color_primaries == AVCOL_PRI_UNSPECIFIED && frame->colorspace == AVCOL_SPC_BT2020_NCL;
    return (sr_color_tags){grey ? SR_MODEL_GREY : SR_MODEL_RGB, icc ? (sr_bytes){icc->data, icc->size} : (sr_bytes){0},
                           implied ? AVCOL_PRI_BT2020 : (int)frame->color_primaries, (int)frame->color_trc};
}

enum AVPixelFormat sr_libav_rgb_format(const AVFrame *frame, bool deep)
{
    const AVPixFmtDescriptor *layout = SR_AVUTIL(av_pix_fmt_desc_get)(frame->format);
    if (layout->nb_components < 3 || layout->flags & AV_PIX_FMT_FLAG_RGB)
        return deep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
    return deep ? AV_PIX_FMT_GBRAP16 : AV_PIX_FMT_GBRAP;
}
