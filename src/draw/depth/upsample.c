/* Composites a reduced layer among objects, each pixel by its own depth: see depth.h. */
#include "draw/depth/upsampling.h"

#include "draw/image/resample.h"

enum { FILTER_REACH = SR_LAYER_MARGIN };

/* To within a third of a step of eight bits, even near black. */
SR_INLINE bool alike(const sr_layer *one, const sr_layer *other, int x, int y)
{
    return sr_rgba_gap_squared(*sr_layer_at(one, x, y), other ? *sr_layer_at(other, x, y) : (sr_rgba){0}) < 1e-8f;
}

/* The part of a tile that two layers do not fill alike. With no `other`, it is compared with a clear one. */
SR_INLINE sr_rect find_difference(const sr_layer *one, const sr_layer *other, sr_rect tile, int level)
{
    const sr_rect under = {tile.x0 >> level, tile.y0 >> level, tile.x1 >> level, tile.y1 >> level};
    const sr_rect read = sr_rect_meet(one->rect, sr_rect_grown(under, FILTER_REACH, FILTER_REACH + 1));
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
    const int width = rect.x1 - rect.x0;
    float nearest[SR_TILE_WIDTH], farthest[SR_TILE_WIDTH];
    const float *here = sr_depth_row(depth, rect.x0, rect.x1, y, nearest, farthest);
    for (int x = 0; x < width; x++) {
        const float near = sr_lerp(rows[0].near[x], rows[1].near[x], down),
                    far = sr_lerp(rows[0].far[x], rows[1].far[x], down);
        share[x] = sr_edge_share(here[x], (sr_depth_range){nearest[x], farthest[x]}, (sr_depth_range){near, far});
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

void sr_upsample(const sr_depth *depth, const sr_layer *tile, const sr_layer *far, const sr_layer *near, int level,
                 bool covers, const sr_upsampling *upsampling, sr_rgba *spare)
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
