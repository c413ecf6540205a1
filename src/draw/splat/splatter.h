/* Draws the splats that touch a tile. */
#pragma once

#include "draw/image/sort_keys.h"
#include "draw/splat/canvas.h"
#include "draw/splat/mip_chain.h"
#include "draw/splat/splat.h"

/* Some splats of one look. */
typedef struct {
    const sr_splats *splats;
    const sr_look *look;
    sr_mip_chain *chain; /* NULL if they are all points and lines */
} sr_splat_source;

/* Sources are drawn in turn. If they cover, they share a look, and their splats go from the farthest to the nearest;
 * equals keep their order. `order` is scratch memory. */
void sr_splat_tile(const sr_canvas *canvas, const sr_splat_source *sources, size_t count, size_t tile,
                   sr_sort_keys *order);
