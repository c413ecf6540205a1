/* WebM with Opus: transparency that browsers play. */
#include "media/encode/codec.h"
#include "media/kind.h"

static const sr_container container = {"WebM", SR_VP9, SR_AV1, 1 << SR_VP9 | 1 << SR_AV1};

static bool drops_alpha(const sr_clip *clip)
{
    return sr_codec_chosen(&container, clip) != SR_VP9;
}

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    if (!sr_codec_check(&container, path, clip, error))
        return false;
    return !clip->transparent || !drops_alpha(clip) ||
           sr_fail(error, SR_BAD_INPUT, (sr_where){.file = path},
                   "av1 cannot hold a transparent background; use --codec vp9, or choose a --background colour");
}

static void *open_sink(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    char options[SR_CODEC_OPTION_BYTES];
    sr_movie_format format = sr_codec_format(&container, clip, options);
    format.muxer = "webm";
    format.sound_encoder = "libopus";
    format.sound_options = "b=160k";
    if (clip->transparent)
        format.pixels = AV_PIX_FMT_YUVA420P;
    format.bleeds_alpha = !clip->depth_10;
    return sr_movie_open(arena, path, &format, clip, pool, error);
}

const sr_sink_kind sr_sink_webm = {
    ".webm", check, open_sink, SR_MOVIE_FUNCTIONS, .takes_codec = true, .drops_alpha = drops_alpha};
