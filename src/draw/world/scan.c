#include "draw/world/scan.h"

enum { LIMITS = 4 };

/* Rounding must neither open a crack between neighbours nor decide between facets in one plane. */
#define SLACK 4e-7f

void sr_scan_share_out(sr_facet_list *tiles, const sr_facets *facets, sr_grid grid)
{
    for (size_t tile = 0; tile < sr_grid_tiles(grid); tile++)
        tiles[tile].count = 0;
    for (uint32_t i = 1; i < facets->items.count; i++) {
        const sr_rect rect = sr_rect_meet(sr_rect_around(facets->extents.items[i].rect), sr_level_rect(grid, 0));
        for (int row = rect.y0 / SR_TILE_HEIGHT; row * SR_TILE_HEIGHT < rect.y1; row++)
            for (int column = rect.x0 / SR_TILE_WIDTH; column * SR_TILE_WIDTH < rect.x1; column++)
                SR_PUSH(tiles[row * grid.columns + column], i);
    }
}

/* Anchored at the corner of `rect` instead, and raised by as much as rounding could lower it there. */
SR_INLINE sr_ramp2 loosened(sr_ramp2 ramp, const sr_facet *facet, sr_rect rect)
{
    const float most = fabsf(ramp.at) + fabsf(ramp.across) * (float)(rect.x1 - facet->anchor_x) +
                       fabsf(ramp.down) * (float)(rect.y1 - facet->anchor_y);
    return (sr_ramp2){sr_ramp2_at(ramp, facet, rect.x0, rect.y0) + SLACK * most, ramp.across, ramp.down};
}

/* Narrows the columns of a row to about where no limit is negative. */
SR_INLINE void narrow(const sr_ramp2 limits[LIMITS], const float starts[LIMITS], int *first, int *past)
{
    float from = (float)*first, to = (float)*past;
    for (int k = 0; k < LIMITS; k++)
        if (limits[k].across > 0)
            from = sr_max(from, -starts[k] / limits[k].across - 1);
        else if (limits[k].across < 0)
            to = sr_min(to, 2 - starts[k] / limits[k].across);
    if (from < to)
        *first = (int)from;
    *past = from < to ? (int)to : *first;
}

SR_KERNEL(scan_list,
          (sr_scan *restrict scan, const sr_facets *facets, const sr_facet_list *list, const sr_view *view,
           sr_rect rect),
          (scan, facets, list, view, rect))
{
    const float sign = view->perspective ? 1.0f : -1.0f, nearest = view->perspective ? 1 / SR_NEAREST : view->setback,
                farthest = view->perspective ? 0 : -view->setback;
    for (int y = 0; y < rect.y1 - rect.y0; y++)
        for (int x = 0; x < SR_SCAN_STRIDE; x++) {
            scan->seen[y][x] = 0;
            scan->front[y][x] = farthest;
        }
    for (size_t item = 0, count = list->count; item < count; item++) {
        const uint32_t number = list->items[item], coming = list->items[item + 4 < count ? item + 4 : item];
        __builtin_prefetch(&facets->items.items[coming]);
        __builtin_prefetch(&facets->extents.items[coming]);
        const sr_facet *facet = &facets->items.items[number];
        const sr_extent *extent = &facets->extents.items[number];
        const sr_rect box = sr_rect_meet(extent->rect, rect);
        const sr_ramp2 limits[LIMITS] = {
            loosened(facet->weights[0], facet, box), loosened(facet->weights[1], facet, box),
            loosened(facet->weights[2], facet, box), loosened(extent->above_water, facet, box)};
        const int left = box.x0 - rect.x0;
        const float step = sign * facet->nearness.across;
        for (int y = box.y0; y < box.y1; y++) {
            float starts[LIMITS];
            for (int k = 0; k < LIMITS; k++)
                starts[k] = limits[k].at + limits[k].down * (float)(y - box.y0);
            int first = 0, past = box.x1 - box.x0;
            if (past > 4 * SR_LANE_STEP)
                narrow(limits, starts, &first, &past);
            const float start = sign * sr_ramp2_at(facet->nearness, facet, box.x0, y);
            /* Loads stall on stores that they only partly overlap, so every step is aligned. */
            for (first -= (left + first) & (SR_LANE_STEP - 1); first < past; first += SR_LANE_STEP) {
                uint32_t *seen = &scan->seen[y - rect.y0][left + first];
                float *front = &scan->front[y - rect.y0][left + first];
                SR_INDEPENDENT
                for (int i = 0; i < SR_LANE_STEP; i++) {
                    const float x = (float)(first + i), here = start + step * x, before = front[i];
                    const float least =
                        sr_min(sr_min(starts[0] + limits[0].across * x, starts[1] + limits[1].across * x),
                               sr_min(starts[2] + limits[2].across * x, starts[3] + limits[3].across * x));
                    const uint32_t shows = -(uint32_t)((least >= 0) & ((unsigned)(first + i) < (unsigned)past) &
                                                       (here <= nearest) & (here + SLACK * fabsf(here) >= before));
                    front[i] = sr_from_bits((sr_bits(here) & shows) | (sr_bits(before) & ~shows));
                    seen[i] = (number & shows) | (seen[i] & ~shows);
                }
            }
        }
    }
}

void sr_scan_facets(sr_scan *scan, const sr_facets *facets, const sr_facet_list *list, const sr_view *view,
                    sr_rect rect)
{
    scan_list(scan, facets, list, view, rect);
}
