/* Which facet each pixel shows, found a tile at a time without GL, whose clears and read-back cost more than this. */
#pragma once

#include "draw/world/facets.h"

/* A tile and a pixel all round, with room to overshoot. */
enum { SR_SCAN_STRIDE = SR_TILE_WIDTH + 2 * SR_LANE_STEP, SR_SCAN_ROWS = SR_TILE_HEIGHT + 2 };

typedef struct {
    _Alignas(64) uint32_t seen[SR_SCAN_ROWS][SR_SCAN_STRIDE];
    float front[SR_SCAN_ROWS][SR_SCAN_STRIDE];
} sr_scan;

typedef SR_ARRAY(uint32_t) sr_facet_list;

/* Gives each tile of the grid the facets that may touch it or the pixels around it. */
void sr_scan_share_out(sr_facet_list *tiles, const sr_facets *facets, sr_grid grid);

/* `rect` must fit a scan, whose first pixel is its corner. */
void sr_scan_facets(sr_scan *scan, const sr_facets *facets, const sr_facet_list *list, const sr_view *view,
                    sr_rect rect);
