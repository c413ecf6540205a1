/* The sound alone, as 16-bit PCM. */
#include "media/encode/movie.h"
#include "media/kind.h"

/* RIFF's 4 GiB run out a little after this. */
enum { LONGEST_RIFF_SECONDS = 6 * 3600 };

static void *open_sink(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    const double seconds = (double)clip->frame_count * clip->fps_denominator / clip->fps_numerator;
    const sr_movie_format format = {
        .muxer = "wav",
        .muxer_options = seconds > LONGEST_RIFF_SECONDS ? "rf64=always" : NULL,
        .sound_encoder = "pcm_s16le",
    };
    return sr_movie_open(arena, path, &format, clip, pool, error);
}

const sr_sink_kind sr_sink_wav = {
    ".wav", NULL, open_sink, NULL, sr_movie_finish, sr_movie_commit, sr_movie_write_sound};
