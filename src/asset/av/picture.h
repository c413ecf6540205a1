/* One frame of footage, as RGBA. */
#pragma once

#include <stdbool.h>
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
