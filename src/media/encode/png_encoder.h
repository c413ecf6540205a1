/* sRGB PNG and APNG files of 8 or 16 bits. libpng writes every chunk but those of a render's pixels. Its rows are
 * filtered here and compressed by ISA-L, in bands so that one frame can use every core: with libpng's own row writer at
 * its fastest, a whole render to PNG takes 2 to 2.9 times the CPU. */
#pragma once

#include "media/encode/image_file.h"

/* Both write RGBA for a transparent clip, and RGB otherwise. The animation is an APNG that loops for ever: the clip's
 * first frame begins the file and its last one ends it. */
extern const sr_image_encoding sr_png_still, sr_png_animated;

/* A still in memory, as a render would write it. The arena owns the file. */
sr_bytes sr_png_encode_fast(sr_arena *arena, const uint8_t *rgba, const sr_clip *clip, sr_pool *pool);
/* 8-bit RGBA for a picture that is to be kept, where size counts for more than time. The arena owns the file. */
sr_bytes sr_png_encode_compact(sr_arena *arena, const uint8_t *rgba, int width, int height);
