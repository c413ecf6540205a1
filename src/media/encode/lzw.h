/* GIF's compression. libav's GIF writer is not used because it cannot store a comment. */
#pragma once

#include "base/file.h"

typedef struct sr_lzw sr_lzw;

/* For pictures of up to `pixels`. The arena owns it. */
sr_lzw *sr_lzw_new(sr_arena *arena, size_t pixels);
/* The codes for 8-bit indices, not yet cut into sub-blocks. `indices` is not empty. Valid until the next call. */
sr_bytes sr_lzw_compress(sr_lzw *lzw, sr_bytes indices);
