/* The parts of a full-size layer that its quads touch. Clearing, reading and compositing the whole of one costs far
 * more than drawing a few scattered leaves on it. */
#pragma once

#include "draw/project/quads.h"

enum { SR_DIRTY_CELL_WIDTH = 16, SR_DIRTY_CELL_HEIGHT = 16 };

/* Start as {0}. */
typedef struct {
    sr_rect bounds;
    int columns, rows;
    SR_ARRAY(uint8_t) cells;
    SR_ARRAY(sr_rect) rects; /* from the top down, and apart */
    SR_ARRAY(size_t) starts; /* of each one's pixels, when they are packed end to end */
    size_t pixel_count;
} sr_dirty_rects;

void sr_dirty_rects_release(sr_dirty_rects *dirty);

void sr_dirty_rects_start(sr_dirty_rects *dirty, sr_rect bounds);
void sr_dirty_rects_add(sr_dirty_rects *dirty, const sr_quads *quads);
/* Lists the rectangles. False if the layer is too full for them to pay. */
bool sr_dirty_rects_finish(sr_dirty_rects *dirty);

/* One of the rectangles. The layer holds only their pixels, packed, so that its memory follows what is drawn. */
static inline sr_layer sr_dirty_rects_part(const sr_dirty_rects *dirty, const sr_layer *packed, const sr_rect *rect)
{
    return (sr_layer){*rect, packed->pixels + dirty->starts.items[rect - dirty->rects.items],
                      (size_t)(rect->x1 - rect->x0)};
}

/* Those that may reach into the rows of `rect`, from `first` up to what it returns. */
const sr_rect *sr_dirty_rects_near(const sr_dirty_rects *dirty, sr_rect rect, const sr_rect **first);
