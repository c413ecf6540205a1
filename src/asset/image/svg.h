/* SVG, drawn by librsvg at any size. */
#pragma once

#include "asset/image/bitmap.h"
#include "base/file.h"

enum { SR_MAX_SVG_BYTES = 32 << 20 };

/* Whether a file that starts so is meant as one. A compressed one is told by its name, which may be NULL. */
bool sr_svg_recognised(sr_bytes start, const char *name);

/* With a size of 0, it keeps its shape and is fine enough to fill the height of a 4K frame; or it has so small a share
 * of those pixels. */
typedef struct {
    int width, height, one_of;
} sr_svg_size;

const sr_image *sr_svg_draw(sr_arena *arena, sr_bytes bytes, sr_svg_size size, const char *name, sr_where where,
                            sr_error *error);
