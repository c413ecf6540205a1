/* PNG through libpng's classic API: the simplified one applies gamma, which would change masks and height maps. */
#pragma once

#include "asset/image/decoders.h"

bool sr_decode_png(sr_decoding *job);

/* Start as {0}, and it keeps its memory from one file to the next until it is released. */
typedef struct {
    int width, height;
    SR_ARRAY(uint8_t) rgba;
    SR_ARRAY(uint8_t) stream; /* the data of its IDAT chunks */
    size_t header_size;       /* the bytes before the first of those */
} sr_png_frame;

/* For sequences, which need none of sr_image_decode's widening and converting: a still of up to 8 bits that is stored
 * upright and in sRGB. False for any other file, and for a damaged one; sr_image_decode reads it or says why not. */
bool sr_png_frame_decode(sr_png_frame *frame, sr_bytes file);
/* The same, but it only sets the size, and tests the chunks' checksums without inflating them. */
bool sr_png_frame_verify(sr_png_frame *frame, sr_bytes file);
void sr_png_frame_release(sr_png_frame *frame);
