/* One frame of footage, as RGBA. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start as {width, height}, the size wanted, and release with free(rgba). It serves one footage. */
typedef struct {
    int width, height;
    bool deep;  /* channels are uint16_t rather than uint8_t */
    void *rgba; /* straight alpha, top row first */
    int64_t number;
    bool keeps_fields; /* set it to have an interlaced frame as it is stored, with both its fields */
    /* Set it to have an EXR's own floats, premultiplied and unclipped. Reading any other footage clears it. */
    bool linear;
} sr_picture;

/* One channel of a pixel, at 16 bits. */
static inline uint32_t sr_picture_value(const sr_picture *picture, size_t pixel, size_t channel)
{
    return picture->deep ? ((const uint16_t *)picture->rgba)[4 * pixel + channel]
                         : ((const uint8_t *)picture->rgba)[4 * pixel + channel] * 257U;
}

/* Many programs save an alpha channel that hides nothing, and a codec may round it down. */
static inline bool sr_picture_is_opaque(const sr_picture *picture)
{
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++)
        if (sr_picture_value(picture, i, 3) < 254 * 257)
            return false;
    return true;
}
