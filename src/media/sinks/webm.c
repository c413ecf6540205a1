/* WebM with Opus: transparency that browsers play. */
#include "base/memory.h"
#include "media/encode/alpha_bleed.h"
#include "media/encode/codec.h"
#include "media/encode/planes.h"
#include "media/kind.h"

#include <stdlib.h>

static const sr_container container = {"WebM", SR_VP9, 1 << SR_VP9 | 1 << SR_AV1};

typedef struct {
    void *movie;
    sr_alpha_bleed *bleed;
    size_t pixels;
} webm_sink;

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    if (!sr_codec_check(&container, path, clip, error))
        return false;
    return !clip->transparent || sr_codec_chosen(&container, clip) == SR_VP9 ||
           sr_fail(error, SR_BAD_INPUT, (sr_where){.file = path},
                   "av1 cannot hold a transparent background; use --codec vp9, or choose a --background colour");
}

static void *open_sink(const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    char options[SR_CODEC_OPTION_BYTES];
    sr_movie_format format = sr_codec_format(&container, clip, options);
    format.muxer = "webm";
    format.sound_encoder = "libopus";
    format.sound_options = "b=160k";
    if (clip->transparent)
        format.pixels = AV_PIX_FMT_YUVA420P;
    void *movie = sr_movie_open(path, &format, clip, pool, error);
    if (!movie)
        return NULL;
    webm_sink *self = sr_alloc(1, sizeof *self);
    *self = (webm_sink){movie, sr_alpha_bleed_new(clip, pool), (size_t)clip->width * clip->height};
    return self;
}

static bool write_frame(void *state, const sr_frame *frame, sr_error *error)
{
    const webm_sink *self = state;
    if (frame->coded)
        return sr_movie_write(self->movie, frame, error);
    sr_frame bled = sr_alpha_bleed_apply(self->bleed, frame);
    bled.unpredicted = sr_is_clear(frame->rgba, self->pixels);
    return sr_movie_write(self->movie, &bled, error);
}

static bool write_sound(void *state, const float *stereo, size_t count, sr_error *error)
{
    const webm_sink *self = state;
    return sr_movie_write_sound(self->movie, stereo, count, error);
}

static bool finish(void *state, sr_error *error)
{
    const webm_sink *self = state;
    return sr_movie_finish(self->movie, error);
}

static bool commit(void *state, sr_error *error)
{
    const webm_sink *self = state;
    return sr_movie_commit(self->movie, error);
}

static void close_sink(void *state)
{
    webm_sink *self = state;
    sr_movie_close(self->movie);
    free(self->bleed);
    free(self);
}

const sr_sink_kind sr_sink_webm = {
    ".webm", check, open_sink, write_frame, finish, commit, close_sink, write_sound, .takes_codec = true,
};
