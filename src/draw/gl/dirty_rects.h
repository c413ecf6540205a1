/* The parts of a full-size layer that its quads touch. Clearing, reading and laying the whole of one costs far more
 * than drawing a few scattered leaves on it. */
#pragma once

#include "draw/project/quads.h"

enum { SR_PATCH_WIDTH = 16, SR_PATCH_HEIGHT = 16 };

/* Start as {0}. */
typedef struct {
    sr_rect bounds;
    int columns, rows;
    SR_ARRAY(uint8_t) cells;
    SR_ARRAY(sr_rect) rects; /* from the top down, and apart */
} sr_patches;

void sr_patches_release(sr_patches *patches);

void sr_patches_start(sr_patches *patches, sr_rect bounds);
void sr_patches_mark(sr_patches *patches, const sr_quads *quads);
/* Lists the rectangles. False if the layer is too full for them to pay. */
bool sr_patches_finish(sr_patches *patches);

/* The first that may reach down to row y. */
const sr_rect *sr_patches_from(const sr_patches *patches, int y);
