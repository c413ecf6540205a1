/* FFV1 and FLAC in Matroska: the movie that loses nothing. */
#include "media/encode/movie.h"
#include "media/kind.h"

enum { SHORTEST_SIDE = 16 }; /* the encoder cuts a picture into slices */

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    return (clip->width >= SHORTEST_SIDE && clip->height >= SHORTEST_SIDE) ||
           sr_fail(error, SR_BAD_INPUT, (sr_where){path},
                   "a .mkv needs at least %d pixels a side, not %dx%d; write a PNG sequence", SHORTEST_SIDE,
                   clip->width, clip->height);
}

static void *open_sink(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    const bool deep = clip->pixels == SR_SRGB16;
    const enum AVPixelFormat opaque = deep ? AV_PIX_FMT_GBRP16 : AV_PIX_FMT_BGR0,
                             transparent = deep ? AV_PIX_FMT_GBRAP16 : AV_PIX_FMT_BGRA;
    const sr_movie_format format = {
        .muxer = "matroska",
        .encoder = "ffv1",
        /* Every frame stands alone, so that an editor can scrub. */
        .encoder_options = "level=3,g=1,slices=16",
        .pixels = clip->transparent ? transparent : opaque,
        .sound_encoder = "flac",
    };
    return sr_movie_open(arena, path, &format, clip, pool, error);
}

const sr_sink_kind sr_sink_mkv = {".mkv", check, open_sink, SR_MOVIE_FUNCTIONS, .pixels_at_depth_16 = SR_SRGB16};
