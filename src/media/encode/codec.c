#include "media/encode/codec.h"

#include "base/text.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <stdio.h>
#include <strings.h>

/* x264's presets serve every codec, so that a script can change --codec alone. */
static const struct {
    const char *name, *vp9, *av1;
} presets[] = {
    {"ultrafast", "deadline=realtime,cpu-used=8", "usage=realtime,cpu-used=8"},
    {"superfast", "deadline=realtime,cpu-used=7", "usage=realtime,cpu-used=8"},
    {"veryfast", "deadline=realtime,cpu-used=6", "usage=realtime,cpu-used=7"},
    {"faster", "deadline=good,cpu-used=5", "usage=realtime,cpu-used=6"},
    {"fast", "deadline=good,cpu-used=4", "usage=good,cpu-used=6"},
    {"medium", "deadline=good,cpu-used=3", "usage=good,cpu-used=5"},
    {"slow", "deadline=good,cpu-used=2", "usage=good,cpu-used=4"},
    {"slower", "deadline=good,cpu-used=1", "usage=good,cpu-used=3"},
    {"veryslow", "deadline=good,cpu-used=0", "usage=good,cpu-used=2"},
    {"placebo", "deadline=best,cpu-used=0", "usage=good,cpu-used=0"},
};

/* None has a bit-rate cap: with threads, a cap gives other bytes on every run. */
static const struct {
    const char *name, *alias, *encoder;
    int usual_crf, max_crf, least_side;
    const char *options;
} codecs[] = {
    [SR_H264] = {"h264", "avc", "libx264", 18, 51, 2, "x264-params=cpu-independent=1"},
    /* x265 sizes its pool by the machine, writes the CPU's features into the stream, and prints by itself. */
    [SR_H265] = {"h265", "hevc", "libx265", 20, 51, 16, "x265-params=pools=8:frame-threads=2:info=0:log-level=none"},
    [SR_AV1] = {"av1", "av01", "libaom-av1", 24, SR_MAX_CRF, 2, "b=0,row-mt=1,g=240"},
    [SR_VP9] = {"vp9", "vp09", "libvpx-vp9", 20, SR_MAX_CRF, 2, "b=0,row-mt=1,g=240"},
};

const char *sr_codec_name(size_t index)
{
    return index < SR_COUNT(codecs) ? codecs[index].name : NULL;
}

const char *sr_preset_name(size_t index)
{
    return index < SR_COUNT(presets) ? presets[index].name : NULL;
}

static int find_codec(const sr_container *container, const sr_clip *clip)
{
    const char *name = clip->codec;
    if (!name)
        return (int)(clip->depth_10 ? container->usual_at_depth_10 : container->usual);
    for (int i = 0; i < (int)SR_COUNT(codecs); i++)
        if (container->codecs >> i & 1 &&
            (strcasecmp(name, codecs[i].name) == 0 || strcasecmp(name, codecs[i].alias) == 0 ||
             strcasecmp(name, codecs[i].encoder) == 0))
            return i;
    return -1;
}

static int find_preset(const char *name)
{
    for (int i = 0; i < (int)SR_COUNT(presets); i++)
        if (strcasecmp(name ? name : "veryfast", presets[i].name) == 0)
            return i;
    return -1;
}

/* `taken` has a bit for each of the names that the container takes. */
static bool refuse(const char *option, const char *typed, const char *(*name)(size_t index), unsigned taken,
                   const sr_container *container, sr_error *error)
{
    sr_suggestion suggestion = {.typed = typed};
    char known[128] = "";
    for (size_t i = 0; name(i); i++)
        if (taken >> i & 1) {
            sr_suggest(&suggestion, name(i));
            av_strlcatf(known, sizeof known, "%s%s", *known ? ", " : "", name(i));
        }
    return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "unknown %s \"%s\" for %s, which takes %s%s", option, typed,
                   container->name, known, sr_suggestion_hint(&suggestion));
}

bool sr_codec_check(const sr_container *container, const char *path, const sr_clip *clip, sr_error *error)
{
    if (find_codec(container, clip) < 0)
        return refuse("--codec", clip->codec, sr_codec_name, container->codecs, container, error);
    if (find_preset(clip->preset) < 0)
        return refuse("--preset", clip->preset, sr_preset_name, ~0U, container, error);
    const sr_where where = {.file = path};
    const sr_codec chosen = sr_codec_chosen(container, clip);
    const char *name = codecs[chosen].name;
    /* At 10 bits, x265 3.5 writes past its buffers if a picture is smaller than one block. */
    const int least = chosen == SR_H265 && clip->depth_10 ? 64 : codecs[chosen].least_side;
    if (clip->depth_10 && chosen != SR_H265 && chosen != SR_AV1)
        return sr_fail(error, SR_BAD_INPUT, where, "--depth 10 is for h265 and av1, not %s; use --codec %s", name,
                       codecs[container->usual_at_depth_10].name);
    if (clip->crf > codecs[chosen].max_crf)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "--crf %d is out of range; %s takes 0 (best) to %d", clip->crf,
                       name, codecs[chosen].max_crf);
    if (clip->width % 2 || clip->height % 2 || clip->width < least || clip->height < least)
        return sr_fail(
            error, SR_BAD_INPUT, where,
            "%s needs an even width and height of at least %d, not %dx%d; use --size %dx%d, or write a PNG sequence",
            name, least, clip->width, clip->height, FFMAX(clip->width & ~1, least), FFMAX(clip->height & ~1, least));
    return true;
}

sr_codec sr_codec_chosen(const sr_container *container, const sr_clip *clip)
{
    return (sr_codec)FFMAX(find_codec(container, clip), 0);
}

sr_movie_format sr_codec_format(const sr_container *container, const sr_clip *clip, char options[SR_CODEC_OPTION_BYTES])
{
    const sr_codec chosen = sr_codec_chosen(container, clip);
    const int preset = FFMAX(find_preset(clip->preset), 0);
    snprintf(options, SR_CODEC_OPTION_BYTES, "%s,crf=%d,", codecs[chosen].options,
             clip->crf < 0 ? codecs[chosen].usual_crf : clip->crf);
    if (chosen == SR_VP9 || chosen == SR_AV1)
        av_strlcat(options, chosen == SR_VP9 ? presets[preset].vp9 : presets[preset].av1, SR_CODEC_OPTION_BYTES);
    else
        av_strlcatf(options, SR_CODEC_OPTION_BYTES, "preset=%s", presets[preset].name);
    return (sr_movie_format){
        .encoder = codecs[chosen].encoder,
        .encoder_options = options,
        .pixels = clip->depth_10 ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P,
        .chroma_location = AVCHROMA_LOC_LEFT,
    };
}
