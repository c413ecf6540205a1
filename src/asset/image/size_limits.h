/* The largest picture that is read from a file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SR_MAX_IMAGE_SIDE = 16384, SR_MAX_IMAGE_PIXELS = 1 << 26 };

static inline bool sr_image_size_fits(int64_t width, int64_t height)
{
    return width <= SR_MAX_IMAGE_SIDE && height <= SR_MAX_IMAGE_SIDE && width * height <= SR_MAX_IMAGE_PIXELS;
}
