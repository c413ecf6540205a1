/* A looping animated PNG: lossless, with full alpha, and browsers play it. */
#include "media/encode/png_encoder.h"
#include "media/kind.h"

#include <libavutil/rational.h>

typedef struct {
    sr_arena *arena;
    sr_output *output;
    sr_png_encoder *encoder;
    sr_png_animation animation;
} apng_sink;

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    (void)path, (void)clip, (void)error;
    return true;
}

static void *open_sink(const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    sr_output *output = sr_output_open(path, error);
    if (!output)
        return NULL;
    AVRational delay;
    av_reduce(&delay.num, &delay.den, clip->fps_denominator, clip->fps_numerator, UINT16_MAX);
    sr_arena *arena = sr_arena_new();
    apng_sink *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (apng_sink){arena,
                        output,
                        sr_png_encoder_new(arena, clip, pool),
                        {(uint32_t)clip->frame_count, (uint16_t)delay.num, (uint16_t)delay.den}};
    return self;
}

static bool write_frame(void *state, const sr_frame *frame, sr_error *error)
{
    apng_sink *self = state;
    return sr_png_encode_next(self->encoder, &self->animation, frame->rgba, self->output, error);
}

static bool finish(void *state, sr_error *error)
{
    const apng_sink *self = state;
    return sr_output_finish(self->output, error);
}

static bool commit(void *state, sr_error *error)
{
    const apng_sink *self = state;
    return sr_output_commit(self->output, error);
}

static void close_sink(void *state)
{
    apng_sink *self = state;
    sr_output_close(&self->output);
    sr_arena *arena = self->arena;
    sr_arena_free(&arena);
}

const sr_sink_kind sr_sink_apng = {".apng", check, open_sink, write_frame, finish, commit, close_sink};
