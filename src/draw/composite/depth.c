#include "draw/composite/depth.h"

#include "draw/composite/upsampling.h"

#include <stdlib.h>
#include <string.h>

enum { FILTER_REACH = 2 };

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

const float *sr_depth_tile(const sr_depth *depth, sr_rect tile, float memory[SR_TILE_PIXELS])
{
    memset(memory, 0, SR_TILE_PIXELS * sizeof *memory);
    float *first = memory + SR_TILE_RIM * SR_TILE_STRIDE + SR_TILE_RIM;
    for (int y = tile.y0; y < tile.y1; y++)
        memcpy(first + (y - tile.y0) * SR_TILE_STRIDE,
               depth->inverse_depth.items + (size_t)y * depth->grid.width + tile.x0,
               (size_t)(tile.x1 - tile.x0) * sizeof *first);
    return first;
}

/* To within a third of a step of eight bits, even near black. */
SR_INLINE bool alike(const sr_layer *one, const sr_layer *other, int x, int y)
{
    return sr_rgba_gap_squared(*sr_layer_at(one, x, y), other ? *sr_layer_at(other, x, y) : (sr_rgba){0}) < 1e-8f;
}

/* The part of a tile that two layers do not fill alike. With no `other`, it is compared with a clear one. */
SR_INLINE sr_rect find_difference(const sr_layer *one, const sr_layer *other, sr_rect tile, int level)
{
    const sr_rect read = sr_rect_meet(
        one->rect, (sr_rect){(tile.x0 >> level) - FILTER_REACH, (tile.y0 >> level) - FILTER_REACH,
                             (tile.x1 >> level) + FILTER_REACH + 1, (tile.y1 >> level) + FILTER_REACH + 1});
    sr_rect unlike = {0};
    for (int y = read.y0; y < read.y1; y++) {
        int first = read.x0, past = read.x1;
        while (first < past && alike(one, other, first, y))
            first++;
        while (first < past && alike(one, other, past - 1, y))
            past--;
        unlike = sr_rect_join(unlike, (sr_rect){first, y, past, y + 1});
    }
    return sr_rect_empty(unlike) ? unlike : sr_rect_meet(tile, sr_layer_reach(unlike, level));
}

static void composite_within(const sr_layer *tile, sr_rect rect, const sr_layer *from, int level, bool covers)
{
    if (sr_rect_empty(rect))
        return;
    const sr_layer part = sr_layer_part(tile, rect);
    sr_layer_composite(&part, from, level, covers);
}

typedef struct {
    float near[SR_TILE_WIDTH], far[SR_TILE_WIDTH];
} span_row;

/* One row of `wide`, interpolated at the frame's pixels. Steps in it would show as bands on a slope. */
SR_INLINE void enlarge_spans(span_row *restrict out, const sr_depth_level *reduced, int row, sr_rect rect, int level)
{
    const sr_depth_range *spans = reduced->wide.items + sr_rect_index(reduced->rect, -1, row);
    const float shrink = 1 / (float)(1 << level);
    for (int x = 0; x < rect.x1 - rect.x0; x++) {
        const float place = ((float)(rect.x0 + x) + 0.5f) * shrink + 0.5f, share = place - (float)(int)place;
        const sr_depth_range left = spans[(int)place], right = spans[(int)place + 1];
        out->near[x] = sr_lerp(left.near, right.near, share);
        out->far[x] = sr_lerp(left.far, right.far, share);
    }
}

SR_INLINE void find_shares(float *restrict share, const sr_depth *depth, sr_rect rect, int y, const span_row rows[2],
                           float down)
{
    const int width = rect.x1 - rect.x0, stride = depth->grid.width;
    const float *here = depth->inverse_depth.items + (size_t)y * stride + rect.x0,
                *above = y > 0 ? here - stride : here, *below = y + 1 < depth->grid.height ? here + stride : here;
    float row[SR_TILE_WIDTH + 2] = {here[rect.x0 > 0 ? -1 : 0]};
    memcpy(row + 1, here, (size_t)width * sizeof *row);
    row[width + 1] = here[rect.x1 < stride ? width : width - 1];
    for (int x = 0; x < width; x++) {
        const float near = sr_lerp(rows[0].near[x], rows[1].near[x], down),
                    far = sr_lerp(rows[0].far[x], rows[1].far[x], down);
        share[x] = sr_edge_share(here[x], sr_depth_range_about(here[x], row[x], row[x + 2], above[x], below[x]),
                                 (sr_depth_range){near, far});
    }
}

SR_KERNEL(mix_by_depth, (const sr_depth *depth, const sr_layer *far, const sr_layer *near, int level),
          (depth, far, near, level))
{
    const sr_rect rect = far->rect;
    const int width = rect.x1 - rect.x0;
    span_row rows[2] = {0};
    float share[SR_TILE_WIDTH] = {0};
    for (int y = rect.y0, held = -1; y < rect.y1; y++) {
        const float place = ((float)y + 0.5f) / (float)(1 << level) + 0.5f;
        if (held < 0)
            enlarge_spans(&rows[1], &depth->levels[level], (int)place - 1, rect, level);
        if (held != (int)place) {
            held = (int)place;
            rows[0] = rows[1];
            enlarge_spans(&rows[1], &depth->levels[level], held, rect, level);
        }
        find_shares(share, depth, rect, y, rows, place - (float)held);
        float *restrict out = (float *)sr_layer_at(far, rect.x0, y);
        const float *restrict other = (const float *)sr_layer_at(near, rect.x0, y);
        for (int x = 0; x < width; x++)
            for (int channel = 0; channel < 4; channel++)
                out[x * 4 + channel] += (other[x * 4 + channel] - out[x * 4 + channel]) * share[x];
    }
}

void sr_depth_composite(const sr_depth *depth, const sr_layer *tile, const sr_layer *far, const sr_layer *near,
                        int level, bool covers, const sr_upsampling *upsampling, sr_rgba *spare)
{
    const sr_rect rect = find_difference(far, near, tile->rect, level),
                  all = sr_rect_join(rect, find_difference(far, NULL, tile->rect, level));
    if (sr_rect_empty(rect)) {
        composite_within(tile, all, far, level, covers);
        return;
    }
    const sr_rect rest[] = {{all.x0, all.y0, all.x1, rect.y0},
                            {all.x0, rect.y0, rect.x0, rect.y1},
                            {rect.x1, rect.y0, all.x1, rect.y1},
                            {all.x0, rect.y1, all.x1, all.y1}};
    for (size_t i = 0; i < SR_COUNT(rest); i++)
        composite_within(tile, rest[i], far, level, covers);
    const sr_layer large[2] = {{rect, spare, SR_TILE_STRIDE}, {rect, spare + SR_TILE_PIXELS, SR_TILE_STRIDE}};
    for (int i = 0; i < 2; i++) {
        sr_layer_fill(&large[i], (sr_rgba){0});
        sr_layer_composite(&large[i], i ? near : far, level, false);
    }
    mix_by_depth(depth, &large[0], &large[1], level);
    if (upsampling)
        sr_upsampling_apply(upsampling, depth, far, near, &large[0]);
    sr_layer_composite(tile, &large[0], 0, covers);
}
