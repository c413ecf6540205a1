#include "draw/image/layer.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void sr_image_buffer_resize(sr_image_buffer *buffer, sr_rect rect)
{
    rect = sr_rect_empty(rect) ? (sr_rect){0} : rect;
    const size_t width = (size_t)(rect.x1 - rect.x0), needed = width * (size_t)(rect.y1 - rect.y0);
    if (needed > buffer->capacity) {
        free(buffer->layer.pixels);
        buffer->layer.pixels = NULL;
        buffer->capacity = needed + needed / 4;
        buffer->layer.pixels = sr_alloc_aligned(buffer->capacity * sizeof(sr_rgba));
    }
    buffer->layer.rect = rect;
    buffer->layer.stride = width;
}

sr_rect sr_layer_reach(sr_rect rect, int level)
{
    const int scale = 1 << level, spill = level ? 3 * scale / 2 : 0;
    return (sr_rect){rect.x0 * scale - spill, rect.y0 * scale - spill, rect.x1 * scale + spill,
                     rect.y1 * scale + spill};
}

void sr_layer_copy(const sr_layer *onto, const sr_layer *from)
{
    const sr_rect shared = sr_rect_meet(onto->rect, from->rect);
    for (int y = shared.y0; y < shared.y1 && shared.x0 < shared.x1; y++)
        memcpy(sr_layer_at(onto, shared.x0, y), sr_layer_at(from, shared.x0, y),
               (size_t)(shared.x1 - shared.x0) * sizeof(sr_rgba));
}

void sr_layer_fill(const sr_layer *layer, sr_rgba color)
{
    const sr_rect rect = layer->rect;
    for (int x = rect.x0; x < rect.x1; x++)
        *sr_layer_at(layer, x, rect.y0) = color;
    for (int y = rect.y0 + 1; y < rect.y1; y++)
        memcpy(sr_layer_at(layer, rect.x0, y), layer->pixels, (size_t)(rect.x1 - rect.x0) * sizeof color);
}
