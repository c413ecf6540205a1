/* A frame as the planes that encoders take: the same bytes on every CPU. With bit-exact swscale, a whole render of a
 * light effect to MP4 takes 1.3 times the CPU.  */
#pragma once

#include "base/pool.h"

#include <libavutil/frame.h>

/* The picture's format says what `rgba` holds:
 *   SR_SRGB8 for yuv420p or yuva420p of even size, bgra and bgr0;
 *   SR_SRGB16 for yuva444p10, yuv422p10, yuv420p10, gbrp16 and gbrap16.
 * Y'CbCr is by BT.709, in limited range, with chroma sited left. */
void sr_planes_fill(const uint8_t *rgba, AVFrame *picture, sr_pool *pool);
