#include "draw/project/dirty_rects.h"

#include <stdlib.h>
#include <string.h>

/* What the calls for one rectangle cost, in pixels. */
enum { RECT_COST = 600 };

void sr_dirty_rects_release(sr_dirty_rects *dirty)
{
    free(dirty->cells.items);
    free(dirty->rects.items);
}

void sr_dirty_rects_start(sr_dirty_rects *dirty, sr_rect bounds)
{
    dirty->bounds = bounds;
    dirty->columns = (bounds.x1 - bounds.x0 + SR_DIRTY_CELL_WIDTH - 1) / SR_DIRTY_CELL_WIDTH;
    dirty->rows = (bounds.y1 - bounds.y0 + SR_DIRTY_CELL_HEIGHT - 1) / SR_DIRTY_CELL_HEIGHT;
    dirty->cells.count = (size_t)dirty->columns * (size_t)dirty->rows;
    memset(SR_RESERVE(dirty->cells, dirty->cells.count), 0, dirty->cells.count);
}

void sr_dirty_rects_add(sr_dirty_rects *dirty, const sr_quads *quads)
{
    const sr_rect bounds = dirty->bounds;
    for (size_t i = 0; i < quads->reaches.count; i++) {
        const sr_rect rect = sr_rect_meet(quads->reaches.items[i], bounds);
        if (sr_rect_empty(rect))
            continue;
        const int left = (rect.x0 - bounds.x0) / SR_DIRTY_CELL_WIDTH,
                  right = (rect.x1 - 1 - bounds.x0) / SR_DIRTY_CELL_WIDTH;
        for (int row = (rect.y0 - bounds.y0) / SR_DIRTY_CELL_HEIGHT;
             row <= (rect.y1 - 1 - bounds.y0) / SR_DIRTY_CELL_HEIGHT; row++)
            memset(dirty->cells.items + (size_t)row * (size_t)dirty->columns + left, 1, (size_t)(right - left) + 1);
    }
}

bool sr_dirty_rects_finish(sr_dirty_rects *dirty)
{
    const sr_rect bounds = dirty->bounds;
    const int columns = dirty->columns;
    size_t cost = 0;
    dirty->rects.count = 0;
    for (int row = 0; row < dirty->rows; row++) {
        const uint8_t *cells = dirty->cells.items + (size_t)row * (size_t)columns;
        for (int first = 0, past = 0; first < columns; first = past) {
            past = first + 1;
            if (!cells[first])
                continue;
            /* A gap of one cell is cheaper to take along. */
            while (past < columns && (cells[past] || (past + 1 < columns && cells[past + 1])))
                past++;
            const sr_rect rect = {bounds.x0 + first * SR_DIRTY_CELL_WIDTH, bounds.y0 + row * SR_DIRTY_CELL_HEIGHT,
                                  bounds.x0 + past * SR_DIRTY_CELL_WIDTH, bounds.y0 + (row + 1) * SR_DIRTY_CELL_HEIGHT};
            SR_PUSH(dirty->rects, sr_rect_meet(rect, bounds));
            cost += RECT_COST + (size_t)(past - first) * SR_DIRTY_CELL_WIDTH * SR_DIRTY_CELL_HEIGHT;
        }
    }
    return dirty->rects.count && cost < dirty->cells.count * SR_DIRTY_CELL_WIDTH * SR_DIRTY_CELL_HEIGHT * 9 / 10;
}

/* The first whose bottom lies below row y. */
static const sr_rect *first_below(const sr_dirty_rects *dirty, int y)
{
    size_t low = 0, high = dirty->rects.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (dirty->rects.items[middle].y1 <= y)
            low = middle + 1;
        else
            high = middle;
    }
    return dirty->rects.items + low;
}

const sr_rect *sr_dirty_rects_near(const sr_dirty_rects *dirty, sr_rect rect, const sr_rect **first)
{
    *first = first_below(dirty, rect.y0);
    return first_below(dirty, rect.y1 + SR_DIRTY_CELL_HEIGHT - 1);
}
