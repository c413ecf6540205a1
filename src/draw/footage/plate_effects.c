#include "draw/footage/plate_effects.h"

#include "draw/image/resample.h"

#include <stdlib.h>

SR_KERNEL(find_longest, (const sr_layer *shifts, float *longest), (shifts, longest))
{
    int32_t most = 0;
    for (int y = shifts->rect.y0; y < shifts->rect.y1; y++) {
        const float *row = (const float *)sr_layer_at(shifts, shifts->rect.x0, y);
        for (int i = 0; i < 4 * (shifts->rect.x1 - shifts->rect.x0); i++)
            most = sr_max_int(most, (int32_t)sr_bits(row[i]) & INT32_MAX);
    }
    *longest = sr_from_bits((uint32_t)most);
}

/* Past the edge of `from`, which is then the frame's, its last pixel repeats. */
SR_KERNEL(resample, (const sr_layer *tile, const sr_layer *from, const sr_layer *shifts), (tile, from, shifts))
{
    const sr_rect all = from->rect;
    for (int y = tile->rect.y0; y < tile->rect.y1; y++)
        for (int x = tile->rect.x0; x < tile->rect.x1; x++) {
            const sr_rgba shift = *sr_layer_at(shifts, x, y);
            const float u = sr_clamp((float)x + shift[0], (float)all.x0, (float)(all.x1 - 1)),
                        v = sr_clamp((float)y + shift[1], (float)all.y0, (float)(all.y1 - 1));
            const int left = (int)u, top = (int)v, right = left + 1 < all.x1;
            const sr_rgba *above = sr_layer_at(from, left, top),
                          *below = top + 1 < all.y1 ? above + from->stride : above;
            const sr_rgba upper = above[0] + (above[right] - above[0]) * (u - (float)left),
                          lower = below[0] + (below[right] - below[0]) * (u - (float)left);
            *sr_layer_at(tile, x, y) = upper + (lower - upper) * (v - (float)top);
        }
}

/* False if nothing there shifts. */
static bool draw_bent(const sr_haze *haze, const sr_plate *plate, const sr_layer *tile, const sr_layer *shifts)
{
    float longest = 0;
    sr_layer_fill(shifts, (sr_rgba){0});
    sr_layer_composite(shifts, &haze->shifts.layer, haze->level, false);
    find_longest(shifts, &longest);
    if (longest == 0)
        return false;
    const int reach = (int)longest + 2;
    sr_image_buffer around = {0};
    sr_image_buffer_resize(&around,
                           sr_rect_meet(sr_rect_grown(tile->rect, reach, reach), sr_level_rect(haze->grid, 0)));
    sr_plate_draw(plate, &around.layer);
    resample(tile, &around.layer, shifts);
    free(around.layer.pixels);
    return true;
}

void sr_plate_effects_draw(const sr_plate_effects *effects, const sr_plate *plate, const sr_layer *tile)
{
    const sr_haze *haze = effects ? effects->haze : NULL;
    const bool hazy = haze && !sr_rect_empty(haze->bounds) &&
                      !sr_rect_empty(sr_rect_meet(sr_layer_reach(haze->bounds, haze->level), tile->rect));
    if (!hazy && !(effects && effects->spill)) {
        sr_plate_draw(plate, tile);
        return;
    }
    sr_rgba *memory = sr_alloc_aligned(SR_TILE_PIXELS * sizeof *memory);
    const sr_layer spare = {tile->rect, memory + SR_TILE_FIRST, SR_TILE_STRIDE};
    if (!hazy || !draw_bent(haze, plate, tile, &spare))
        sr_plate_draw(plate, tile);
    if (effects->spill)
        sr_spill_light(effects->spill, tile, &spare);
    free(memory);
}
