/* sRGB PNG and APNG files of 8 or 16 bits. libpng writes every chunk. A render's rows are filtered here and compressed
 * by ISA-L, in bands so that one frame can use every core: with libpng's own row writer at its fastest, a whole render
 * to PNG takes 2 to 2.9 times the CPU. */
#pragma once

#include "media/clip.h"
#include "media/output.h"

typedef struct sr_png_encoder sr_png_encoder;

/* Writes RGBA for a transparent clip, and RGB otherwise. The arena owns the encoder. */
sr_png_encoder *sr_png_encoder_new(sr_arena *arena, const sr_clip *clip, sr_pool *pool);
bool sr_png_encode(sr_png_encoder *encoder, const uint8_t *rgba, sr_output *output, sr_error *error);
/* The next frame of an APNG that loops for ever. The clip's first frame begins the file and its last one ends it. */
bool sr_png_encode_animated(sr_png_encoder *encoder, const uint8_t *rgba, sr_output *output, sr_error *error);

/* 8-bit RGBA for a picture that is to be kept, where size counts for more than time. The arena owns the file. */
sr_bytes sr_png_encode_compact(sr_arena *arena, const uint8_t *rgba, int width, int height);
