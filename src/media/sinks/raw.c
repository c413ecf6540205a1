/* Raw 8-bit RGBA on standard output. */
#include "media/kind.h"
#include "media/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* The most that Linux grants an ordinary user by default. */
enum { PIPE_BYTES = 1 << 20 };

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    (void)path;
    return !isatty(STDOUT_FILENO) ||
           sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   "standard output is a terminal; send the raw frames to a file or a program, such as: "
                   "| ffplay -f rawvideo -pixel_format rgba -video_size %dx%d -",
                   clip->width, clip->height);
}

static void *open_sink(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    (void)path, (void)pool, (void)error;
    /* The usual 64 KiB would wake the reader over a hundred times for a 1080p frame. Harmless if it is no pipe. */
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_BYTES);
    size_t *frame_bytes = sr_arena_alloc(arena, 1, sizeof *frame_bytes);
    *frame_bytes = 4 * (size_t)clip->width * clip->height;
    return frame_bytes;
}

static bool write_frame(void *state, const sr_frame *frame, sr_error *error)
{
    const size_t *frame_bytes = state;
    return sr_write_all(STDOUT_FILENO, (sr_bytes){frame->rgba, *frame_bytes}) ||
           sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot write to standard output: %s", strerror(errno));
}

const sr_sink_kind sr_sink_raw = {.check = check, .open = open_sink, .write = write_frame};
