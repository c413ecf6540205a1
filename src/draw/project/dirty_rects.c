#include "draw/project/dirty_rects.h"

#include <stdlib.h>
#include <string.h>

/* What the calls for one rectangle cost, in pixels. */
enum { RECT_COST = 600 };

void sr_dirty_rects_release(sr_dirty_rects *dirty)
{
    free(dirty->cells.items);
    free(dirty->rects.items);
    free(dirty->starts.items);
}

void sr_dirty_rects_start(sr_dirty_rects *dirty, sr_rect bounds)
{
    dirty->bounds = bounds;
    dirty->columns = (bounds.x1 - bounds.x0 + SR_DIRTY_CELL_WIDTH - 1) / SR_DIRTY_CELL_WIDTH;
    dirty->rows = (bounds.y1 - bounds.y0 + SR_DIRTY_CELL_HEIGHT - 1) / SR_DIRTY_CELL_HEIGHT;
    dirty->cells.count = (size_t)dirty->columns * (size_t)dirty->rows;
    memset(SR_RESERVE(dirty->cells, dirty->cells.count), 0, dirty->cells.count);
}

/* Narrows `rect` to the columns that a quad's two triangles cross in its rows. */
static sr_rect narrowed(sr_rect rect, const sr_rgba corners[4])
{
    static const int sides[][2] = {{0, 1}, {1, 3}, {3, 2}, {2, 0}, {1, 2}};
    const float top = (float)rect.y0 - 1, bottom = (float)rect.y1 + 1;
    float left = INFINITY, right = -INFINITY;
    for (size_t side = 0; side < SR_COUNT(sides); side++) {
        const sr_rgba from = corners[sides[side][0]], to = corners[sides[side][1]];
        if (sr_max(from[1], to[1]) < top || sr_min(from[1], to[1]) > bottom)
            continue;
        /* In doubles, since a streak may start millions of pixels outside the frame. */
        const double slope = to[1] == from[1] ? 0 : ((double)to[0] - from[0]) / ((double)to[1] - from[1]);
        const float enters = (float)(from[0] + slope * ((double)sr_clamp(from[1], top, bottom) - from[1])),
                    leaves = (float)(to[0] + slope * ((double)sr_clamp(to[1], top, bottom) - to[1]));
        left = sr_min(left, sr_min(enters, leaves));
        right = sr_max(right, sr_max(enters, leaves));
    }
    return sr_rect_meet(rect, sr_reach_between((sr_vec2){left - 1, top}, (sr_vec2){right + 1, bottom}));
}

/* A long thin quad that lies aslant touches little of its `reach`. For a point, `corners` is NULL. */
static void mark(sr_dirty_rects *dirty, sr_rect reach, const sr_rgba *corners)
{
    const sr_rect bounds = dirty->bounds, rect = sr_rect_meet(reach, bounds);
    if (sr_rect_empty(rect))
        return;
    for (int row = (rect.y0 - bounds.y0) / SR_DIRTY_CELL_HEIGHT;
         row <= (rect.y1 - 1 - bounds.y0) / SR_DIRTY_CELL_HEIGHT; row++) {
        const int top = bounds.y0 + row * SR_DIRTY_CELL_HEIGHT;
        uint8_t *cells = dirty->cells.items + (size_t)row * (size_t)dirty->columns;
        sr_rect span = {rect.x0, top, rect.x1, top + SR_DIRTY_CELL_HEIGHT};
        int left = (span.x0 - bounds.x0) / SR_DIRTY_CELL_WIDTH, right = (span.x1 - 1 - bounds.x0) / SR_DIRTY_CELL_WIDTH;
        if (!memchr(cells + left, 0, (size_t)(right - left) + 1))
            continue;
        span = corners ? narrowed(span, corners) : span;
        if (sr_rect_empty(span))
            continue;
        left = (span.x0 - bounds.x0) / SR_DIRTY_CELL_WIDTH, right = (span.x1 - 1 - bounds.x0) / SR_DIRTY_CELL_WIDTH;
        memset(cells + left, 1, (size_t)(right - left) + 1);
    }
}

void sr_dirty_rects_add(sr_dirty_rects *dirty, const sr_quads *quads)
{
    const size_t stride = (size_t)__builtin_popcount(quads->layout);
    for (size_t i = 0; i < quads->points.count; i += stride + 1)
        mark(dirty, sr_point_reach(quads->points.items[i]), NULL);
    for (size_t i = 0; i < quads->attributes.count; i += 4 * stride) {
        const sr_rgba *first = quads->attributes.items + i;
        const sr_rgba corners[4] = {first[0], first[stride], first[2 * stride], first[3 * stride]};
        mark(dirty, sr_quad_reach(corners), corners);
    }
}

bool sr_dirty_rects_finish(sr_dirty_rects *dirty)
{
    const sr_rect bounds = dirty->bounds;
    const int columns = dirty->columns;
    size_t cost = 0;
    dirty->rects.count = dirty->starts.count = dirty->pixel_count = 0;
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
            const sr_rect within = sr_rect_meet(rect, bounds);
            SR_PUSH(dirty->rects, within);
            SR_PUSH(dirty->starts, dirty->pixel_count);
            dirty->pixel_count += sr_rect_index(within, within.x0, within.y1);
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
