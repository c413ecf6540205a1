/* A splat of any shape is drawn from a level of its look's mip chain. */
#pragma once

#include "draw/splat/block.h"

typedef struct {
    sr_footprint footprint;
    const sr_mip_level *levels[2];
    float dissolve; /* the share of the second */
    sr_distance distance;
    sr_warp warp;
    sr_rgba mean;
    int taps;
} sr_picture_splat;

/* Where the lanes of a block read a level: the offset in bytes of a texel, and how far past it. */
typedef struct {
    _Alignas(64) uint32_t texel[SR_LANE_STEP];
    float right[SR_LANE_STEP], below[SR_LANE_STEP];
} sr_texel_places;

/* `x` and `y` are in 65,536ths of a texel. */
SR_INLINE void sr_place_texel(sr_texel_places *restrict out, int i, int width, int height, int x, int y)
{
    x = sr_min_int(sr_max_int(x, 0), (width - 2) << 16);
    y = sr_min_int(sr_max_int(y, 0), (height - 2) << 16);
    out->texel[i] = (uint32_t)((y >> 16) * width + (x >> 16)) * sizeof(sr_rgba);
    out->right[i] = (float)(x & 0xffff) * 0x1p-16f;
    out->below[i] = (float)(y & 0xffff) * 0x1p-16f;
}

/* Adds a bilinear reading to a block of pixels, times a colour and, unless it is NULL, each lane's weight. */
SR_INLINE void sr_read_block(sr_rgba *corner, ptrdiff_t stride, const sr_mip_level *level,
                             const sr_texel_places *places, const float *weight, sr_rgba color, bool covers)
{
    const char *above = (const char *)level->texels, *below = (const char *)(level->texels + level->width);
    for (int half = 0; half < 2; half++) {
        const sr_eight_floats past = ((const sr_eight_floats *)places->right)[half];
        sr_rgba_pair columns[8], parts[4];
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) {
            const uint32_t texel = places->texel[8 * half + i];
            const sr_rgba_pair top = *(const sr_rgba_pair *)(above + texel);
            columns[i] = top + (*(const sr_rgba_pair *)(below + texel) - top) * places->below[8 * half + i];
        }
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            const sr_rgba_pair a = columns[i], b = columns[i + 4], left = SR_PAIR_OF(a, b),
                               right = {a[4], a[5], a[6], a[7], b[4], b[5], b[6], b[7]};
            parts[i] = (left + (right - left) * SR_SPREAD(past, i)) * SR_PAIR_OF(color, color);
            if (weight)
                parts[i] *= SR_SPREAD(((const sr_eight_floats *)weight)[half], i);
        }
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            sr_rgba_pair *pixels = sr_pair_at(corner, stride, half, i);
            if (covers)
                *pixels = (*pixels + parts[i]) - *pixels * SR_SPREAD(parts[i], 3);
            else
                *pixels += parts[i];
        }
    }
}

/* For one flat picture that is still and in focus, and that nothing hides. Placing and reading are loops of their own,
 * since together they are too long a chain of steps for a processor to overlap. */
SR_INLINE void sr_draw_plain_picture(const sr_canvas *canvas, const sr_footprint *on, const sr_mip_level *level,
                                     bool covers)
{
    enum { QUEUED = 32 };
    sr_block_rows rows;
    sr_find_rows(&rows, canvas, on, level->reach, level->radius, false);
    const sr_vec2 scale = sr_vec2_scale(level->scale, 0x1p16f), per_x = sr_in_figure(on, (sr_vec2){1, 0}),
                  per_y = sr_in_figure(on, (sr_vec2){0, 1});
    const int width = level->width, height = level->height,
              across[2] = {(int)(per_x.x * scale.x), (int)(per_x.y * scale.y)},
              down[2] = {(int)(per_y.x * scale.x), (int)(per_y.y * scale.y)};
    const float dx = (float)rows.bounds.x0 + 0.5f - on->middle.x, dy = (float)rows.bounds.y0 + 0.5f - on->middle.y;
    _Alignas(64) int x[SR_LANE_STEP], y[SR_LANE_STEP];
    SR_ONE_STEP
    for (int i = 0; i < SR_LANE_STEP; i++) {
        x[i] = (int)(level->middle.x * 0x1p16f +
                     ((dx + sr_lane_x[i]) * per_x.x + (dy + sr_lane_y[i]) * per_y.x) * scale.x);
        y[i] = (int)(level->middle.y * 0x1p16f +
                     ((dx + sr_lane_x[i]) * per_x.y + (dy + sr_lane_y[i]) * per_y.y) * scale.y);
    }
    sr_texel_places places[QUEUED + SR_TILE_WIDTH / 4];
    sr_rgba *corners[QUEUED + SR_TILE_WIDTH / 4];
    for (int row = 0, top = rows.bounds.y0; top < rows.bounds.y1;) {
        int count = 0;
        for (; top < rows.bounds.y1 && count < QUEUED; row++, top += 4)
            for (int left = rows.left[row]; left < rows.right[row]; left += 4, count++) {
                const int gone = left - rows.bounds.x0;
                corners[count] = canvas->layer.pixels + sr_canvas_index(canvas, left, top);
                SR_ONE_STEP
                for (int i = 0; i < SR_LANE_STEP; i++)
                    sr_place_texel(&places[count], i, width, height, x[i] + (gone * across[0] + 4 * row * down[0]),
                                   y[i] + (gone * across[1] + 4 * row * down[1]));
            }
        for (int i = 0; i < count; i++)
            sr_read_block(corners[i], SR_TILE_STRIDE, level, &places[i], NULL, on->color, covers);
    }
}

/* Adds to a block of 16 pixels what a moment of the shutter shows, times each lane's weight. */
SR_INLINE void sr_add_moment(sr_rgba *sum, const sr_picture_splat *self, float *restrict u, float *restrict v,
                             const float *weight)
{
    const sr_blur blur = self->footprint.blur;
    if (blur.bokeh > 0) {
        _Alignas(64) float disc[SR_LANE_STEP];
        SR_ONE_STEP
        for (int i = 0; i < SR_LANE_STEP; i++)
            disc[i] = sr_bokeh_weight(u[i] * u[i] + v[i] * v[i], blur.rim) * blur.bokeh * weight[i];
        sr_deposit_weights(sum, 4, disc, self->mean * self->footprint.color, false);
    }
    if (self->footprint.warped) {
        const sr_warp warp = self->warp;
        SR_ONE_STEP
        for (int i = 0; i < SR_LANE_STEP; i++) {
            const sr_vec2 q = {warp.middle.x + warp.half.x * u[i], warp.middle.y + warp.half.y * v[i]};
            const float far = 1 / sr_max(1 - sr_vec2_dot(warp.slant, q), 1e-4f);
            u[i] = q.x * far;
            v[i] = q.y * far;
        }
    }
    for (int k = 0; k < 2; k++) {
        const float share = (k ? self->dissolve : 1 - self->dissolve) * (1 - blur.bokeh);
        if (share <= 0)
            continue;
        const sr_mip_level *level = self->levels[k];
        sr_texel_places places;
        SR_ONE_STEP
        for (int i = 0; i < SR_LANE_STEP; i++)
            sr_place_texel(&places, i, level->width, level->height,
                           (int)(sr_clamp(level->middle.x + u[i] * level->scale.x, 0, 3e4f) * 0x1p16f),
                           (int)(sr_clamp(level->middle.y + v[i] * level->scale.y, 0, 3e4f) * 0x1p16f));
        sr_read_block(sum, 4, level, &places, weight, self->footprint.color * share, false);
    }
}

/* With the shutter, the lens, perspective, a dissolve and objects. */
SR_INLINE void sr_draw_picture(const sr_canvas *canvas, const sr_picture_splat *self)
{
    const sr_footprint *on = &self->footprint;
    const sr_mip_level *level = self->levels[0], *next = self->levels[1];
    const float least = on->warped || on->blur.bokeh > 0 ? 1.01f : 0, per_tap = 1 / (float)self->taps;
    const sr_vec2 reach = {sr_max(sr_max(level->reach.x, next->reach.x), least),
                           sr_max(sr_max(level->reach.y, next->reach.y), least)};
    sr_block_rows rows;
    sr_find_rows(&rows, canvas, on, reach,
                 on->warped ? reach.x + reach.y : sr_max(sr_max(level->radius, next->radius), least),
                 on->sweep.x != 0 || on->sweep.y != 0);
    const sr_vec2 per_x = sr_in_figure(on, (sr_vec2){1, 0}), per_y = sr_in_figure(on, (sr_vec2){0, 1}),
                  sweep = sr_in_figure(on, on->sweep);
    const sr_vec2 pace = {1 / (fabsf(sweep.x) > 1e-9f ? sweep.x : 1e-9f),
                          1 / (fabsf(sweep.y) > 1e-9f ? sweep.y : 1e-9f)};
    const sr_vec2 within = {reach.x * fabsf(pace.x), reach.y * fabsf(pace.y)};
    sr_distance distance = self->distance;
    distance.slope = (sr_vec2){sr_vec2_dot(distance.slope, per_x), sr_vec2_dot(distance.slope, per_y)};
    SR_EACH_BLOCK (rows) {
        const sr_vec2 corner = {(float)left + 0.5f - on->middle.x, (float)top + 0.5f - on->middle.y};
        const int index = sr_canvas_index(canvas, left, top);
        _Alignas(64) float u[SR_LANE_STEP], v[SR_LANE_STEP], from[SR_LANE_STEP], slice[SR_LANE_STEP],
            weight[SR_LANE_STEP];
        /* Only the part of the shutter in which the figure passes over a pixel is sampled. */
        SR_ONE_STEP
        for (int i = 0; i < SR_LANE_STEP; i++) {
            u[i] = (corner.x + sr_lane_x[i]) * per_x.x + (corner.y + sr_lane_y[i]) * per_y.x;
            v[i] = (corner.x + sr_lane_x[i]) * per_x.y + (corner.y + sr_lane_y[i]) * per_y.y;
            const sr_vec2 passes = {u[i] * pace.x, v[i] * pace.y};
            from[i] = sr_max(sr_max(passes.x - within.x, passes.y - within.y), -0.5f);
            weight[i] = slice[i] =
                sr_max(sr_min(sr_min(passes.x + within.x, passes.y + within.y), 0.5f) - from[i], 0) * per_tap;
        }
        if (distance.farthest > canvas->nearest)
            sr_hide_block(weight, canvas, index, distance, corner);
        _Alignas(64) sr_rgba sum[SR_LANE_STEP];
        SR_EACH_PAIR
            *sr_pair_at(sum, 4, half, pair) = (sr_rgba_pair){0};
        for (int tap = 0; tap < self->taps; tap++) {
            _Alignas(64) float x[SR_LANE_STEP], y[SR_LANE_STEP];
            SR_ONE_STEP
            for (int i = 0; i < SR_LANE_STEP; i++) {
                const float moment = from[i] + ((float)tap + 0.5f) * slice[i];
                x[i] = u[i] - moment * sweep.x;
                y[i] = v[i] - moment * sweep.y;
            }
            sr_add_moment(sum, self, x, y, weight);
        }
        /* What is added has no alpha. */
        SR_EACH_PAIR {
            sr_rgba_pair *pixels = sr_pair_at(canvas->layer.pixels + index, SR_TILE_STRIDE, half, pair),
                         part = *sr_pair_at(sum, 4, half, pair);
            *pixels = (*pixels + part) - *pixels * SR_SPREAD(part, 3);
        }
    }
}
