/* Mixes a shot with the fronts of its mattes, a tile at a time: see draw/matte/mask.h. */
#pragma once

#include "draw/view/shot.h"

/* The layers that one tile comes to. All but the first may have no pixels. */
enum { SR_TILE_PICTURE, SR_TILE_BACKDROP, SR_TILE_LIGHT, SR_TILE_PARTS };

typedef struct {
    /* Fills the parts from that front, or for -1 from the whole shot. */
    void (*paint)(const void *context, int front, const sr_layer parts[SR_TILE_PARTS]);
    const void *context;
} sr_tile_painter;

bool sr_matting_touches(const sr_shot *shot, size_t tile);
/* Paints the shot and those of its fronts that show there, and mixes them. `memory` is as for sr_tile_layer_in. */
void sr_matting_paint(const sr_shot *shot, size_t tile, sr_tile_painter painter, const sr_layer parts[SR_TILE_PARTS],
                      sr_rgba *memory[SR_TILE_PARTS]);
