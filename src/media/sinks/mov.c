/* ProRes and PCM in QuickTime: the movie that editing programs like best. */
#include "media/encode/movie.h"
#include "media/kind.h"

/* A fixed quantiser of 2, in libav's units of 1/118. Searching for one to meet a bit rate takes five times as long. */
#define QUANTISER "flags=+qscale,global_quality=236"

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    if (!clip->transparent && clip->width % 2)
        return sr_fail(error, SR_BAD_INPUT, (sr_where){path},
                       "ProRes 422 needs an even width, not %d; use --size %dx%d, or write a .mkv", clip->width,
                       clip->width + 1, clip->height);
    return sr_movie_check_not_pipe(path, "MOV", error);
}

static void *open_sink(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    const sr_movie_format format = {
        .muxer = "mov",
        .muxer_options = "movflags=+write_colr",
        .encoder = "prores_ks",
        .encoder_options = clip->transparent ? "profile=4444," QUANTISER : "profile=hq," QUANTISER,
        .pixels = clip->transparent ? AV_PIX_FMT_YUVA444P10 : AV_PIX_FMT_YUV422P10,
        .chroma_location = AVCHROMA_LOC_LEFT,
        .sound_encoder = "pcm_s16le",
    };
    return sr_movie_open(arena, path, &format, clip, pool, error);
}

const sr_sink_kind sr_sink_mov = {
    ".mov", check, open_sink, SR_MOVIE_FUNCTIONS, .pixels = SR_SRGB16, .pixels_at_depth_16 = SR_SRGB16};
