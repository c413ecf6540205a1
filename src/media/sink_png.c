/* One PNG still, or a numbered sequence of them. */
#include "media/kind.h"
#include "media/png_encoder.h"
#include "media/sequence.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    sr_arena *arena;
    const char *path;
    sr_png_encoder *encoder;
    sr_output *still; /* NULL for a sequence */
} png_sink;

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    if (clip->frame_count <= 1 || sr_is_sequence(path))
        return true;
    const char *extension = strrchr(path, '.');
    return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   "\"%s\" names one file, but there are %" PRId64 " frames; "
                   "write a sequence with \"%.*s-%%04d%s\", or one still with --at SECONDS",
                   path, clip->frame_count, (int)(extension - path), path, extension);
}

static void close_sink(void *state)
{
    png_sink *self = state;
    sr_output_close(&self->still);
    sr_arena *arena = self->arena;
    sr_arena_free(&arena);
}

static void *open_sink(const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    sr_output *still = NULL;
    if (sr_is_sequence(path) ? !sr_make_folders(path, error) : !(still = sr_output_open(path, error)))
        return NULL;
    sr_arena *arena = sr_arena_new();
    png_sink *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (png_sink){arena, sr_arena_copy(arena, path, strlen(path)), sr_png_encoder_new(arena, clip, pool), still};
    return self;
}

static bool write_frame(void *state, const sr_frame *frame, sr_error *error)
{
    const png_sink *self = state;
    if (self->still)
        return sr_png_encode(self->encoder, frame->rgba, self->still, error);

    /* Each frame of a sequence takes its name at once, so that a render cut short keeps what it finished. */
    sr_arena *scratch = sr_arena_new();
    sr_output *output = sr_output_open(sr_sequence_path(scratch, self->path, frame->number), error);
    const bool written = output && sr_png_encode(self->encoder, frame->rgba, output, error) &&
                         sr_output_finish(output, error) && sr_output_commit(output, error);
    sr_output_close(&output);
    sr_arena_free(&scratch);
    return written;
}

static bool finish(void *state, sr_error *error)
{
    const png_sink *self = state;
    return !self->still || sr_output_finish(self->still, error);
}

static bool commit(void *state, sr_error *error)
{
    const png_sink *self = state;
    return !self->still || sr_output_commit(self->still, error);
}

const sr_sink_kind sr_sink_png = {".png", check, open_sink, write_frame, finish, commit, close_sink};
