/* sRGB PNG files of 8 or 16 bits, compressed in bands so that one frame can use every core. */
#pragma once

#include "media/output.h"
#include "media/sink.h"

typedef struct sr_png_encoder sr_png_encoder;

/* Writes RGBA for a transparent clip, and RGB otherwise. The arena owns the encoder. */
sr_png_encoder *sr_png_encoder_new(sr_arena *arena, const sr_clip *clip, sr_pool *pool);
bool sr_png_encode(sr_png_encoder *encoder, const uint8_t *rgba, sr_output *output, sr_error *error);

/* An APNG that loops for ever. The caller fills the first three fields and zeroes the rest. */
typedef struct {
    uint32_t frame_count;
    uint16_t delay_numerator, delay_denominator; /* seconds */
    uint32_t frames_written, chunks_numbered;
} sr_png_animation;

/* The first frame begins the file and the last one ends it. */
bool sr_png_encode_next(sr_png_encoder *encoder, sr_png_animation *animation, const uint8_t *rgba, sr_output *output,
                        sr_error *error);
