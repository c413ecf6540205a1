#include "media/encode/image_file.h"

#include "base/file.h"
#include "base/sequence.h"

#include <inttypes.h>

typedef struct {
    const char *path;
    sr_image_encoding encoding;
    void *encoder;
    sr_output *output; /* NULL for a sequence */
    int64_t first_number;
} image_file;

bool sr_image_file_check_still(const char *path, const sr_clip *clip, sr_error *error)
{
    if (clip->frame_count <= 1 || sr_is_sequence(path))
        return true;
    const char *extension = sr_path_extension(path);
    return sr_fail(
        error, SR_BAD_INPUT, SR_NOWHERE,
        "\"%s\" names one file, but there are %" PRId64 " frames; "
        "write a sequence with \"%.*s-%%04d%s\", one still with --at SECONDS, or a sprite sheet with --grid 8x8",
        path, clip->frame_count, (int)(extension - path), path, extension);
}

void *sr_image_file_open(sr_arena *arena, const char *path, sr_image_encoding encoding, const sr_clip *clip,
                         sr_pool *pool, sr_error *error)
{
    sr_output *output = NULL;
    if (!encoding.animated && sr_is_sequence(path) ? !sr_make_folders(path, error)
                                                   : !(output = sr_output_open(arena, path, error)))
        return NULL;
    image_file *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (image_file){sr_arena_text(arena, path), encoding, encoding.start(arena, clip, pool), output,
                         clip->first_number};
    return self;
}

bool sr_image_file_write(void *state, const sr_frame *frame, sr_error *error)
{
    const image_file *self = state;
    if (self->output)
        return self->encoding.encode(self->encoder, frame->rgba, self->output, error);

    /* Each frame of a sequence takes its name at once, so that a render cut short keeps what it finished. */
    sr_arena *scratch = sr_arena_new();
    sr_output *output =
        sr_output_open(scratch, sr_sequence_path(scratch, self->path, self->first_number + frame->number), error);
    const bool written = output && self->encoding.encode(self->encoder, frame->rgba, output, error) &&
                         sr_output_finish(output, error) && sr_output_commit(output, error);
    sr_arena_free(&scratch);
    return written;
}

bool sr_image_file_finish(void *state, sr_error *error)
{
    const image_file *self = state;
    return !self->output || sr_output_finish(self->output, error);
}

bool sr_image_file_commit(void *state, sr_error *error)
{
    const image_file *self = state;
    return !self->output || sr_output_commit(self->output, error);
}
