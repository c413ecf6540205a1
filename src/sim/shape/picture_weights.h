/* How much each pixel of a picture emits. */
#pragma once

#include <stdint.h>

typedef enum { SR_BY_AUTO, SR_BY_ALPHA, SR_BY_BRIGHTNESS, SR_BY_DARKNESS } sr_pixel_measure;

/* Of 16-bit RGBA, from 0 to 65535. */
static inline int sr_pixel_emission(const uint16_t pixel[4], sr_pixel_measure by, double threshold)
{
    const uint32_t luma = (2126U * pixel[0] + 7152U * pixel[1] + 722U * pixel[2]) / 10000;
    const uint32_t share = by == SR_BY_ALPHA ? 65535 : by == SR_BY_BRIGHTNESS ? luma : 65535 - luma;
    const int weight = (int)(share * pixel[3] / 65535);
    return weight < threshold * 65535 ? 0 : weight;
}
