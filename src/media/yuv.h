/* RGBA to video's Y'CbCr, in integers: the same bytes on every CPU, and much faster than bit-exact swscale. */
#pragma once

#include "base/pool.h"

#include <libavutil/frame.h>

/* Fills a yuv420p picture of even size: BT.709, limited range, chroma sited left. Alpha is ignored. */
void sr_rgba_to_yuv420(const uint8_t *rgba, AVFrame *picture, sr_pool *pool);
