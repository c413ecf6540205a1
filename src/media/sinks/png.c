/* One PNG still or a numbered sequence of them, and a looping APNG: lossless, with full alpha, and browsers play it. */
#include "media/encode/image_file.h"
#include "media/encode/png_encoder.h"
#include "media/kind.h"

static void *start(sr_arena *arena, const sr_clip *clip, sr_pool *pool)
{
    return sr_png_encoder_new(arena, clip, pool);
}

static bool encode_still(void *encoder, const uint8_t *rgba, sr_output *output, sr_error *error)
{
    return sr_png_encode(encoder, rgba, output, error);
}

static bool encode_animated(void *encoder, const uint8_t *rgba, sr_output *output, sr_error *error)
{
    return sr_png_encode_animated(encoder, rgba, output, error);
}

static void *open_still(const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    return sr_image_file_open(path, (sr_image_encoding){start, encode_still}, clip, pool, error);
}

static void *open_animated(const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    return sr_image_file_open(path, (sr_image_encoding){start, encode_animated, .animated = true}, clip, pool, error);
}

const sr_sink_kind sr_sink_png = {".png", sr_image_file_check_still, open_still, SR_IMAGE_FILE_FUNCTIONS,
                                  .pixels_at_depth_16 = SR_SRGB16};
const sr_sink_kind sr_sink_apng = {".apng", NULL, open_animated, SR_IMAGE_FILE_FUNCTIONS};
