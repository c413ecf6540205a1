/* An image in memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct sr_image {
    int width, height;
    bool has_alpha;       /* false if the file has no transparency of any kind */
    const uint16_t *rgba; /* sRGB with straight alpha, top row first; 8-bit values are scaled by 257 */
    /* The image before any colour profile, for use as data such as a height map or a mask. It may be this very one. */
    const struct sr_image *stored;
    bool deep;                   /* the file has more than 8 bits a channel */
    float own_width, own_height; /* of an SVG, the size that it states, in pixels; else 0 */
} sr_image;
