#include "draw/gl/dirty_rects.h"

#include <stdlib.h>
#include <string.h>

/* What the calls for one rectangle cost, in pixels. */
enum { RECT_COST = 600 };

void sr_patches_release(sr_patches *patches)
{
    free(patches->cells.items);
    free(patches->rects.items);
}

void sr_patches_start(sr_patches *patches, sr_rect bounds)
{
    patches->bounds = bounds;
    patches->columns = (bounds.x1 - bounds.x0 + SR_PATCH_WIDTH - 1) / SR_PATCH_WIDTH;
    patches->rows = (bounds.y1 - bounds.y0 + SR_PATCH_HEIGHT - 1) / SR_PATCH_HEIGHT;
    patches->cells.count = (size_t)patches->columns * (size_t)patches->rows;
    memset(SR_RESERVE(patches->cells, patches->cells.count), 0, patches->cells.count);
}

void sr_patches_mark(sr_patches *patches, const sr_quads *quads)
{
    const sr_rect bounds = patches->bounds;
    for (size_t i = 0; i < quads->reaches.count; i++) {
        const sr_rect rect = sr_rect_meet(quads->reaches.items[i], bounds);
        if (sr_rect_empty(rect))
            continue;
        const int left = (rect.x0 - bounds.x0) / SR_PATCH_WIDTH, right = (rect.x1 - 1 - bounds.x0) / SR_PATCH_WIDTH;
        for (int row = (rect.y0 - bounds.y0) / SR_PATCH_HEIGHT; row <= (rect.y1 - 1 - bounds.y0) / SR_PATCH_HEIGHT;
             row++)
            memset(patches->cells.items + (size_t)row * (size_t)patches->columns + left, 1, (size_t)(right - left) + 1);
    }
}

bool sr_patches_finish(sr_patches *patches)
{
    const sr_rect bounds = patches->bounds;
    const int columns = patches->columns;
    size_t cost = 0;
    patches->rects.count = 0;
    for (int row = 0; row < patches->rows; row++) {
        const uint8_t *cells = patches->cells.items + (size_t)row * (size_t)columns;
        for (int first = 0, past = 0; first < columns; first = past) {
            past = first + 1;
            if (!cells[first])
                continue;
            /* A gap of one cell is cheaper to take along. */
            while (past < columns && (cells[past] || (past + 1 < columns && cells[past + 1])))
                past++;
            const sr_rect rect = {bounds.x0 + first * SR_PATCH_WIDTH, bounds.y0 + row * SR_PATCH_HEIGHT,
                                  bounds.x0 + past * SR_PATCH_WIDTH, bounds.y0 + (row + 1) * SR_PATCH_HEIGHT};
            SR_PUSH(patches->rects, sr_rect_meet(rect, bounds));
            cost += RECT_COST + (size_t)(past - first) * SR_PATCH_WIDTH * SR_PATCH_HEIGHT;
        }
    }
    return patches->rects.count && cost < patches->cells.count * SR_PATCH_WIDTH * SR_PATCH_HEIGHT * 9 / 10;
}

const sr_rect *sr_patches_from(const sr_patches *patches, int y)
{
    size_t low = 0, high = patches->rects.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (patches->rects.items[middle].y1 <= y)
            low = middle + 1;
        else
            high = middle;
    }
    return patches->rects.items + low;
}
