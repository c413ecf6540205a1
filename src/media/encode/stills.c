#include "media/encode/stills.h"

#include "base/file.h"
#include "media/sequence.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    sr_arena *arena;
    const char *path;
    sr_still_format format;
    void *encoder;
    sr_output *still; /* NULL for a sequence */
} stills;

bool sr_stills_check(const char *path, const sr_clip *clip, sr_error *error)
{
    if (clip->frame_count <= 1 || sr_is_sequence(path))
        return true;
    const char *extension = sr_path_extension(path);
    return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   "\"%s\" names one file, but there are %" PRId64 " frames; "
                   "write a sequence with \"%.*s-%%04d%s\", or one still with --at SECONDS",
                   path, clip->frame_count, (int)(extension - path), path, extension);
}

void sr_stills_close(void *state)
{
    stills *self = state;
    sr_output_close(&self->still);
    sr_arena *arena = self->arena;
    sr_arena_free(&arena);
}

void *sr_stills_open(const char *path, sr_still_format format, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    sr_output *still = NULL;
    if (sr_is_sequence(path) ? !sr_make_folders(path, error) : !(still = sr_output_open(path, error)))
        return NULL;
    sr_arena *arena = sr_arena_new();
    stills *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (stills){arena, sr_arena_copy(arena, path, strlen(path)), format, format.start(arena, clip, pool), still};
    return self;
}

bool sr_stills_write(void *state, const sr_frame *frame, sr_error *error)
{
    const stills *self = state;
    if (self->still)
        return self->format.encode(self->encoder, frame->rgba, self->still, error);

    /* Each frame of a sequence takes its name at once, so that a render cut short keeps what it finished. */
    sr_arena *scratch = sr_arena_new();
    sr_output *output = sr_output_open(sr_sequence_path(scratch, self->path, frame->number), error);
    const bool written = output && self->format.encode(self->encoder, frame->rgba, output, error) &&
                         sr_output_finish(output, error) && sr_output_commit(output, error);
    sr_output_close(&output);
    sr_arena_free(&scratch);
    return written;
}

bool sr_stills_finish(void *state, sr_error *error)
{
    const stills *self = state;
    return !self->still || sr_output_finish(self->still, error);
}

bool sr_stills_commit(void *state, sr_error *error)
{
    const stills *self = state;
    return !self->still || sr_output_commit(self->still, error);
}
