/* A frame as the planes that encoders take: the same bytes on every CPU. With bit-exact swscale, a whole render of a
 * light effect to MP4 takes 1.3 times the CPU. Each fits sr_movie_format.convert. */
#pragma once

#include "base/pool.h"

#include <libavutil/frame.h>

/* From SR_SRGB8 to yuv420p or yuva420p of even size: BT.709, limited range, chroma sited left. */
void sr_rgba_to_yuv420(const uint8_t *rgba, AVFrame *picture, sr_pool *pool);
/* From SR_SRGB16 to yuva444p10 or yuv422p10: BT.709, limited range, chroma sited left. */
void sr_rgba16_to_yuva444(const uint8_t *rgba, AVFrame *picture, sr_pool *pool);
void sr_rgba16_to_yuv422(const uint8_t *rgba, AVFrame *picture, sr_pool *pool);
/* From SR_SRGB16 to gbrp16 or gbrap16. */
void sr_rgba16_to_gbr(const uint8_t *rgba, AVFrame *picture, sr_pool *pool);
/* From SR_SRGB8 to bgra or bgr0. */
void sr_rgba_to_bgra(const uint8_t *rgba, AVFrame *picture, sr_pool *pool);
