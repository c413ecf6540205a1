/* One PNG still or a numbered sequence of them, and a looping APNG: lossless, with full alpha, and browsers play it. */
#include "media/encode/image_file.h"
#include "media/encode/png_encoder.h"
#include "media/kind.h"

static void *open_still(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    return sr_image_file_open(arena, path, sr_png_still, clip, pool, error);
}

static void *open_animated(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    return sr_image_file_open(arena, path, sr_png_animated, clip, pool, error);
}

const sr_sink_kind sr_sink_png = {".png", sr_image_file_check_still, open_still, SR_IMAGE_FILE_FUNCTIONS,
                                  .pixels_at_depth_16 = SR_SRGB16};
const sr_sink_kind sr_sink_apng = {".apng", NULL, open_animated, SR_IMAGE_FILE_FUNCTIONS};
