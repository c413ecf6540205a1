#include "draw/depth/depth.h"

#include <stdlib.h>

enum { FILTER_REACH = SR_LAYER_MARGIN };

void sr_depth_release(sr_depth *depth)
{
    free(depth->inverse_depth.items);
    free(depth->tile_nearest.items);
    for (int level = 0; level < SR_LEVELS; level++) {
        free(depth->levels[level].own.items);
        free(depth->levels[level].around.items);
        free(depth->levels[level].wide.items);
    }
}

float *sr_depth_begin(sr_depth *depth, sr_grid grid, sr_rect rect)
{
    const sr_rect before = depth->rect;
    const size_t pixels = (size_t)grid.width * (size_t)grid.height;
    if (!sr_rect_empty(rect) && depth->inverse_depth.count != pixels)
        memset(SR_RESERVE(depth->inverse_depth, depth->inverse_depth.count = pixels), 0, pixels * sizeof(float));
    else if (memcmp(&before, &rect, sizeof rect) != 0)
        for (int y = before.y0; y < before.y1 && before.x0 < before.x1; y++)
            memset(depth->inverse_depth.items + (size_t)y * grid.width + before.x0, 0,
                   (size_t)(before.x1 - before.x0) * sizeof(float));
    depth->grid = grid;
    depth->rect = rect;
    SR_RESERVE(depth->tile_nearest, sr_grid_tiles(grid));
    for (int level = 0; level < SR_LEVELS; level++)
        depth->levels[level].made = false;
    return depth->inverse_depth.items;
}

SR_KERNEL(find_nearest, (const sr_depth *depth, sr_rect rect, float *nearest), (depth, rect, nearest))
{
    /* Floats that are not negative are ordered as their bits are, and a greatest integer vectorises. */
    int32_t most = 0;
    for (int y = rect.y0; y < rect.y1; y++) {
        const float *row = depth->inverse_depth.items + (size_t)y * depth->grid.width;
        for (int x = rect.x0; x < rect.x1; x++)
            most = sr_max_int(most, (int32_t)sr_bits(row[x]));
    }
    *nearest = sr_from_bits((uint32_t)most);
}

void sr_depth_finish(sr_depth *depth, size_t tile)
{
    find_nearest(depth, sr_rect_meet(sr_tile_rect(depth->grid, tile), depth->rect), &depth->tile_nearest.items[tile]);
}

float sr_depth_nearest(const sr_depth *depth, sr_rect rect)
{
    float nearest = 0;
    rect = sr_rect_meet(rect, depth->rect);
    if (sr_rect_empty(rect))
        return 0;
    for (int row = rect.y0 / SR_TILE_HEIGHT; row <= (rect.y1 - 1) / SR_TILE_HEIGHT; row++)
        for (int column = rect.x0 / SR_TILE_WIDTH; column <= (rect.x1 - 1) / SR_TILE_WIDTH; column++)
            nearest = sr_max(nearest, depth->tile_nearest.items[row * depth->grid.columns + column]);
    return nearest;
}

SR_INLINE sr_depth_range span_of(const float *pixels, const sr_depth_range *spans, int x)
{
    return pixels ? (sr_depth_range){pixels[x], pixels[x]} : spans[x];
}

/* From two rows of `count` pixels or spans. */
SR_INLINE void halve_row(sr_depth_range *restrict out, const float *const pixels[2],
                         const sr_depth_range *const spans[2], int count)
{
    for (int x = 0; x < count / 2; x++)
        out[x] = sr_depth_range_join(
            sr_depth_range_join(span_of(pixels[0], spans[0], 2 * x), span_of(pixels[0], spans[0], 2 * x + 1)),
            sr_depth_range_join(span_of(pixels[1], spans[1], 2 * x), span_of(pixels[1], spans[1], 2 * x + 1)));
    if (count & 1)
        out[count / 2] =
            sr_depth_range_join(span_of(pixels[0], spans[0], count - 1), span_of(pixels[1], spans[1], count - 1));
}

/* The margin repeats the frame's edge. */
SR_KERNEL(halve, (sr_depth * depth, int level), (depth, level))
{
    const sr_depth_level *finer = &depth->levels[level - 1], *self = &depth->levels[level];
    const int width = ((depth->grid.width - 1) >> (level - 1)) + 1,
              height = ((depth->grid.height - 1) >> (level - 1)) + 1;
    const int last = (width - 1) / 2;
    for (int y = self->rect.y0; y < self->rect.y1; y++) {
        const int top = sr_min_int(sr_max_int(2 * y, 0), (height - 1) & ~1), bottom = sr_min_int(top + 1, height - 1);
        sr_depth_range *out = self->own.items + sr_rect_index(self->rect, 0, y);
        const float *pixels = depth->inverse_depth.items;
        if (level == 1 && pixels)
            halve_row(out, (const float *[]){pixels + (size_t)top * width, pixels + (size_t)bottom * width},
                      (const sr_depth_range *[2]){0}, width);
        else
            halve_row(out, (const float *[2]){0},
                      (const sr_depth_range *[]){finer->own.items + sr_rect_index(finer->rect, 0, top),
                                                 finer->own.items + sr_rect_index(finer->rect, 0, bottom)},
                      width);
        for (int x = 1; x <= SR_LAYER_MARGIN; x++) {
            out[-x] = out[0];
            out[last + x] = out[last];
        }
    }
}

/* Only `part` of `all` is written. */
SR_KERNEL(widen,
          (sr_depth_range *restrict out, const sr_depth_range *restrict in, sr_rect all, sr_rect part,
           sr_depth_range *restrict row),
          (out, in, all, part, row))
{
    const int left = sr_max_int(part.x0 - 1, all.x0), width = sr_min_int(part.x1 + 1, all.x1) - left;
    for (int y = part.y0; y < part.y1; y++) {
        const sr_depth_range *above = in + sr_rect_index(all, left, sr_max_int(y - 1, all.y0)),
                             *here = in + sr_rect_index(all, left, y),
                             *below = in + sr_rect_index(all, left, sr_min_int(y + 1, all.y1 - 1)),
                             *from = row + (part.x0 - left);
        for (int x = 0; x < width; x++)
            row[x + 1] = sr_depth_range_join(sr_depth_range_join(above[x], here[x]), below[x]);
        row[0] = row[1];
        row[width + 1] = row[width];
        sr_depth_range *onto = out + sr_rect_index(all, part.x0, y);
        for (int x = 0; x < part.x1 - part.x0; x++)
            onto[x] = sr_depth_range_join(sr_depth_range_join(from[x], from[x + 1]), from[x + 2]);
    }
}

/* The filter's faint outer taps must not see past an edge, or it would ring. But on a slope a narrow span is truer. */
SR_KERNEL(narrow_on_slopes,
          (sr_depth_range *restrict broad, const sr_depth_range *restrict narrow, sr_rect all, sr_rect part),
          (broad, narrow, all, part))
{
    for (int y = part.y0; y < part.y1; y++)
        for (size_t i = sr_rect_index(all, part.x0, y), past = sr_rect_index(all, part.x1, y); i < past; i++) {
            const float slope = narrow[i].near - narrow[i].far;
            broad[i].near = broad[i].near - narrow[i].near > slope ? broad[i].near : narrow[i].near;
            broad[i].far = narrow[i].far - broad[i].far > slope ? broad[i].far : narrow[i].far;
        }
}

static sr_rect grown_within(sr_rect all, sr_rect rect, int by)
{
    return sr_rect_meet(all, sr_rect_grown(rect, by, by));
}

const sr_depth_level *sr_depth_reduce(sr_depth *depth, int level, sr_rect layer)
{
    sr_depth_level *self = &depth->levels[level];
    for (int finer = 1; finer <= level; finer++) {
        sr_depth_level *each = &depth->levels[finer];
        if (each->made)
            continue;
        each->made = true;
        each->served = (sr_rect){0};
        each->rect = sr_level_rect(depth->grid, finer);
        SR_RESERVE(each->own, each->own.count = sr_rect_index(each->rect, each->rect.x0, each->rect.y1));
        halve(depth, finer);
    }
    layer = sr_rect_join(layer, self->served);
    if (memcmp(&layer, &self->served, sizeof layer) == 0)
        return self;
    self->served = layer;
    sr_depth_range *row = sr_alloc((size_t)(self->rect.x1 - self->rect.x0) + 2, sizeof *row);
    sr_depth_range *around = SR_RESERVE(self->around, self->own.count), *wide = SR_RESERVE(self->wide, self->own.count);
    const sr_rect all = self->rect, inner = grown_within(all, layer, 2 * FILTER_REACH),
                  outer = grown_within(all, inner, 1);
    widen(wide, self->own.items, all, grown_within(all, outer, 1), row);
    widen(around, wide, all, outer, row);
    narrow_on_slopes(around, wide, all, outer);
    widen(wide, around, all, inner, row);
    free(row);
    return self;
}

SR_KERNEL(find_occluders, (const sr_depth *depth, sr_rect tile, float setback, sr_occluders *restrict out),
          (depth, tile, setback, out))
{
    for (int y = tile.y0, first = SR_TILE_FIRST; y < tile.y1; y++, first += SR_TILE_STRIDE) {
        float near[SR_TILE_WIDTH], far[SR_TILE_WIDTH];
        const float *here = sr_depth_row(depth, tile.x0, tile.x1, y, near, far);
        for (int x = 0; x < tile.x1 - tile.x0; x++) {
            out->near[first + x] = 1 / sr_max(near[x], 1e-20f) - setback;
            out->far[first + x] = 1 / sr_max(far[x], 1e-20f) - setback;
            out->share[first + x] = (here[x] - far[x]) / sr_max(near[x] - far[x], 1e-20f);
        }
    }
}

const sr_occluders *sr_depth_occluders(const sr_depth *depth, sr_rect tile, float setback, sr_occluders *memory)
{
    if (!memory->cleared)
        memset(memory, 0, sizeof *memory);
    memory->cleared = true;
    find_occluders(depth, tile, setback, memory);
    return memory;
}
