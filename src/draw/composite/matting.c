#include "draw/composite/matting.h"

#include "draw/matte/mask.h"

static int count_fronts(const sr_shot *shot)
{
    return sr_shot_masks(shot) ? shot->masks->cut_count : 0;
}

bool sr_matting_touches(const sr_shot *shot, size_t tile)
{
    for (int i = 0; i < count_fronts(shot); i++)
        if (sr_mask_range_in(shot->masks->cuts[i], sr_tile_rect(shot->grid, tile)).most)
            return true;
    return false;
}

/* Where the mask is clear or solid, the pixel is exactly the one picture's. */
SR_KERNEL(mix, (const sr_layer *onto, const sr_layer *front, const sr_mask *mask), (onto, front, mask))
{
    const sr_rect rect = onto->rect;
    const int n = mask->supersample;
    for (int y = rect.y0; y < rect.y1; y++) {
        sr_rgba *restrict row = sr_layer_at(onto, rect.x0, y);
        const sr_rgba *near = sr_layer_at(front, rect.x0, y);
        const uint16_t *values = mask->values + (size_t)(y / n) * (size_t)mask->width;
        for (int x = 0; x < rect.x1 - rect.x0; x++) {
            const uint16_t value = values[n == 1 ? rect.x0 + x : (rect.x0 + x) / n];
            if (value == SR_MASK_SOLID)
                row[x] = near[x];
            else if (value)
                row[x] += (near[x] - row[x]) * ((float)value * (1.0f / SR_MASK_SOLID));
        }
    }
}

void sr_matting_paint(const sr_shot *shot, size_t tile, sr_tile_painter painter, const sr_layer parts[SR_TILE_PARTS],
                      sr_rgba *memory[SR_TILE_PARTS])
{
    int next = count_fronts(shot);
    while (next > 0 && sr_mask_range_in(shot->masks->cuts[next - 1], parts->rect).least < SR_MASK_SOLID)
        next--;
    painter.paint(painter.context, next - 1, parts);
    for (; next < count_fronts(shot); next++) {
        const sr_mask *mask = shot->masks->cuts[next];
        if (!sr_mask_range_in(mask, parts->rect).most)
            continue;
        sr_layer front[SR_TILE_PARTS] = {0};
        for (int i = 0; i < SR_TILE_PARTS; i++)
            if (parts[i].pixels)
                front[i] = sr_tile_layer_in(shot->grid, tile, &memory[i]);
        painter.paint(painter.context, next, front);
        for (int i = 0; i < SR_TILE_PARTS; i++)
            if (parts[i].pixels)
                mix(&parts[i], &front[i], mask);
    }
}
