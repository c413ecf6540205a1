/* One PNG still or a numbered sequence of them, and a looping APNG: lossless, with full alpha, and browsers play it. */
#include "media/encode/image_file.h"
#include "media/encode/png_encoder.h"
#include "media/kind.h"

const sr_sink_kind sr_sink_png = {".png", sr_image_file_check_still, SR_IMAGE_FILE_FUNCTIONS(sr_png_still),
                                  .pixels_at_depth_16 = SR_SRGB16};
const sr_sink_kind sr_sink_apng = {".apng", NULL, SR_IMAGE_FILE_FUNCTIONS(sr_png_animated)};
