/* Reading an image between its pixels. */
#pragma once

#include "asset/image/image.h"
#include "base/maths.h"

/* Channels 0 to 2 are multiplied by channel 3, so that the colour of a clear pixel never bleeds into its neighbours. */
SR_INLINE float sr_texel(const sr_image *image, uint32_t channel, int x, int y)
{
    const uint16_t *pixel = image->rgba + 4 * ((size_t)y * (size_t)image->width + (size_t)x);
    const float alpha = (float)pixel[3] / UINT16_MAX;
    return channel == 3 ? alpha : (float)pixel[channel] / UINT16_MAX * alpha;
}

/* Bilinear, within 0..1. The top left corner is 0, 0 and the bottom right 1, 1; the edges hold beyond them. */
static inline float sr_image_sample(const sr_image *image, uint32_t channel, float u, float v)
{
    const float x = sr_clamp(u * (float)image->width - 0.5f, 0, (float)(image->width - 1));
    const float y = sr_clamp(v * (float)image->height - 0.5f, 0, (float)(image->height - 1));
    const int left = (int)x, top = (int)y;
    const int right = sr_min_int(left + 1, image->width - 1), bottom = sr_min_int(top + 1, image->height - 1);
    const float across = x - (float)left;
    const float upper = sr_lerp(sr_texel(image, channel, left, top), sr_texel(image, channel, right, top), across);
    const float lower =
        sr_lerp(sr_texel(image, channel, left, bottom), sr_texel(image, channel, right, bottom), across);
    return sr_clamp(sr_lerp(upper, lower, y - (float)top), 0, 1);
}
