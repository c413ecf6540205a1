/* MP4 with AAC: the movie that plays everywhere. */
#include "media/encode/codec.h"
#include "media/kind.h"

static const sr_container container = {"MP4", SR_H264, SR_H265, 1 << SR_H264 | 1 << SR_H265 | 1 << SR_AV1};

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    const sr_where where = {.file = path};
    if (clip->transparent)
        return sr_fail(error, SR_BAD_INPUT, where,
                       "MP4 cannot hold a transparent background; write a .mov, a .webm or frames/%%04d.png, "
                       "beside which the MP4 is a preview, or add --matte for a second MP4 that holds the alpha, or "
                       "choose a --background colour");
    return sr_movie_check_not_pipe(path, "MP4", error) && sr_codec_check(&container, path, clip, error);
}

static void *open_sink(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    char options[SR_CODEC_OPTION_BYTES];
    sr_movie_format format = sr_codec_format(&container, clip, options);
    format.muxer = "mp4";
    format.muxer_options = "movflags=+faststart+write_colr";
    format.sound_encoder = "aac";
    format.sound_options = "b=256k,aac_coder=fast";
    /* Apple's players refuse the default, hev1. */
    if (sr_codec_chosen(&container, clip) == SR_H265)
        format.codec_tag = MKTAG('h', 'v', 'c', '1');
    return sr_movie_open(arena, path, &format, clip, pool, error);
}

static bool drops_alpha(const sr_clip *clip)
{
    (void)clip;
    return true;
}

const sr_sink_kind sr_sink_mp4 = {
    ".mp4", check, open_sink, SR_MOVIE_FUNCTIONS, .takes_codec = true, .drops_alpha = drops_alpha};
