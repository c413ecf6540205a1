/* The pixel formats of a finished frame: RGBA, top row first, with no padding, in the machine's byte order. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
    SR_SRGB8,
    SR_SRGB16,
    SR_LINEAR_HALF,  /* 16-bit floats, always premultiplied, with light beyond white kept */
    SR_LINEAR_FLOAT, /* only for the data of a pass */
    SR_PIXEL_FORMS
} sr_pixels;

static inline size_t sr_pixel_bytes(sr_pixels pixels)
{
    return pixels == SR_SRGB8 ? 4 : pixels == SR_LINEAR_FLOAT ? 16 : 8;
}

/* One frame, in each form that some output wants. The others are NULL. */
typedef struct {
    uint8_t *as[SR_PIXEL_FORMS];
} sr_frame_forms;
