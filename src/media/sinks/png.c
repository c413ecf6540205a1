/* One PNG still, or a numbered sequence of them. */
#include "media/encode/png_encoder.h"
#include "media/encode/stills.h"
#include "media/kind.h"

static void *start(sr_arena *arena, const sr_clip *clip, sr_pool *pool)
{
    return sr_png_encoder_new(arena, clip, pool);
}

static bool encode(void *encoder, const uint8_t *rgba, sr_output *output, sr_error *error)
{
    return sr_png_encode(encoder, rgba, output, error);
}

static void *open_sink(const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    return sr_stills_open(path, (sr_still_format){start, encode}, clip, pool, error);
}

const sr_sink_kind sr_sink_png = {
    ".png",           sr_stills_check,  open_sink,       sr_stills_write,
    sr_stills_finish, sr_stills_commit, sr_stills_close, .pixels_at_depth_16 = SR_SRGB16,
};
