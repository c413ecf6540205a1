/* A splat of any shape is drawn row by row from a level of its look's mip chain. */
#pragma once

#include "draw/project/footprint.h"
#include "draw/splat/canvas.h"
#include "draw/splat/mip_chain.h"

typedef struct {
    sr_footprint footprint;
    const sr_mip_level *levels[2];
    float dissolve; /* the share of the second */
    sr_distance distance;
    sr_warp warp;
    sr_rgba mean;
    int taps;
} sr_picture_splat;

/* Where some pixels in a row read a level. */
typedef struct {
    _Alignas(64) int texel[SR_LANE_STEP];
    float right[SR_LANE_STEP], below[SR_LANE_STEP];
} sr_texel_places;

SR_INLINE void sr_find_texels(sr_texel_places *restrict out, const sr_mip_level *level, const float *u, const float *v)
{
    const sr_vec2 middle = level->middle, scale = level->scale;
    const int width = level->width;
    SR_ONE_STEP
    for (int i = 0; i < SR_LANE_STEP; i++) {
        const float x = sr_clamp(middle.x + u[i] * scale.x, 0, 2 * middle.x - 0.01f),
                    y = sr_clamp(middle.y + v[i] * scale.y, 0, 2 * middle.y - 0.01f);
        out->texel[i] = (int)y * width + (int)x;
        out->right[i] = x - (float)(int)x;
        out->below[i] = y - (float)(int)y;
    }
}

SR_INLINE sr_rgba sr_read_texel(const sr_rgba *texels, int width, const sr_texel_places *places, int i)
{
    const sr_rgba *first = texels + places->texel[i];
    const sr_rgba_pair above = *(const sr_rgba_pair *)first, both = above + (*(const sr_rgba_pair *)(first + width) - above) * places->below[i];
    const sr_rgba left = {both[0], both[1], both[2], both[3]}, right = {both[4], both[5], both[6], both[7]};
    return left + (right - left) * places->right[i];
}

/* Adds what a moment of the shutter shows, times each pixel's weight. */
SR_INLINE void sr_add_moment(sr_rgba *restrict sum, const sr_picture_splat *self, float *restrict u, float *restrict v, const float *weight, int count)
{
    const sr_blur blur = self->footprint.blur;
    const sr_warp warp = self->warp;
    _Alignas(64) float disc[SR_LANE_STEP];
    if (blur.bokeh > 0) {
        SR_ONE_STEP
        for (int i = 0; i < SR_LANE_STEP; i++)
            disc[i] = sr_bokeh_weight(u[i] * u[i] + v[i] * v[i], blur.rim) * blur.bokeh * weight[i];
        for (int i = 0; i < count; i++)
            sum[i] += self->mean * disc[i];
    }
    if (self->footprint.warped) {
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
        sr_texel_places places;
        sr_find_texels(&places, self->levels[k], u, v);
        for (int i = 0; i < count; i++)
            sum[i] += sr_read_texel(self->levels[k]->texels, self->levels[k]->width, &places, i) * (weight[i] * share);
    }
}

/* Everything but the plainest case: the shutter, the lens, perspective, a dissolve and objects. `sweep` and `reach` are
 * in the figure's coordinates, and `index` is the first pixel's in the tile. */
SR_INLINE void sr_expose_span(sr_rgba *restrict sum, const sr_canvas *canvas, const sr_picture_splat *self, const float *u, const float *v, sr_vec2 sweep, sr_vec2 reach, int index, int count)
{
    _Alignas(64) float from[SR_LANE_STEP], slice[SR_LANE_STEP], weight[SR_LANE_STEP];
    const sr_vec2 pace = {1 / (fabsf(sweep.x) > 1e-9f ? sweep.x : 1e-9f), 1 / (fabsf(sweep.y) > 1e-9f ? sweep.y : 1e-9f)};
    const sr_vec2 within = {reach.x * fabsf(pace.x), reach.y * fabsf(pace.y)};
    const sr_distance distance = self->distance;
    const float per_tap = 1 / (float)self->taps, receding = canvas->view->perspective ? 1 / distance.depth : 0;
    SR_ONE_STEP
    for (int i = 0; i < SR_LANE_STEP; i++) {
        const float x = u[i] * pace.x, y = v[i] * pace.y;
        from[i] = sr_max(sr_max(x - within.x, y - within.y), -0.5f);
        weight[i] = slice[i] = sr_max(sr_min(sr_min(x + within.x, y + within.y), 0.5f) - from[i], 0) * per_tap;
    }
    if (distance.farthest > canvas->nearest) {
        SR_ONE_STEP
        for (int i = 0; i < SR_LANE_STEP; i++) {
            const float gain = distance.slope.x * u[i] + distance.slope.y * v[i];
            weight[i] *= sr_canvas_visibility(canvas, index + i, distance.depth + gain / sr_max(1 - gain * receding, 0.01f), distance.per_soft);
        }
    }
    for (int i = 0; i < SR_LANE_STEP; i++)
        sum[i] = (sr_rgba){0};
    for (int tap = 0; tap < self->taps; tap++) {
        _Alignas(64) float x[SR_LANE_STEP], y[SR_LANE_STEP];
        SR_ONE_STEP
        for (int i = 0; i < SR_LANE_STEP; i++) {
            const float moment = from[i] + ((float)tap + 0.5f) * slice[i];
            x[i] = u[i] - moment * sweep.x;
            y[i] = v[i] - moment * sweep.y;
        }
        sr_add_moment(sum, self, x, y, weight, count);
    }
}

SR_INLINE void sr_deposit_pixel(sr_rgba *pixel, sr_rgba part, bool covers)
{
    *pixel = covers ? *pixel * (1 - (sr_rgba){part[3], part[3], part[3], part[3]}) + part : *pixel + part;
}

SR_INLINE void sr_draw_picture(const sr_canvas *canvas, const sr_picture_splat *self, bool covers)
{
    const sr_footprint *on = &self->footprint;
    const sr_mip_level *level = self->levels[0], *next = self->levels[1];
    const float moved = sr_vec2_length(on->sweep), least = on->blur.bokeh > 0 || on->warped ? 1.01f : 0;
    const bool plain = moved == 0 && least == 0 && self->dissolve == 0 && !(self->distance.farthest > canvas->nearest);
    const sr_vec2 reach = {sr_max(sr_max(level->reach.x, next->reach.x), least), sr_max(sr_max(level->reach.y, next->reach.y), least)};
    const float radius = on->warped ? 2 * reach.x + 2 * reach.y : sr_max(sr_max(level->radius, next->radius), least);
    const sr_vec2 across = sr_vec2_scale(on->across, reach.x), down = sr_vec2_scale(on->down, reach.y);
    const sr_vec2 per_x = sr_in_figure(on, (sr_vec2){1, 0}), per_y = sr_in_figure(on, (sr_vec2){0, 1}), sweep = sr_in_figure(on, on->sweep);
    /* Its bounds, and the bands along two sides: its own or, if it is swept, those of its way. */
    const sr_vec2 normals[4] = {{1, 0}, {0, 1}, moved > 0 ? sr_vec2_beside(on->sweep) : (sr_vec2){per_x.x, per_y.x}, moved > 0 ? on->sweep : (sr_vec2){per_x.y, per_y.y}};
    float far[4];
    for (int i = 0; i < 4; i++)
        far[i] = sr_min(sr_reach_along(normals[i], across, down, false), radius * sr_reach_along(normals[i], on->across, on->down, true)) + fabsf(sr_vec2_dot(normals[i], on->sweep)) / 2;
    const sr_rect bounds = sr_canvas_bounds(canvas, on->middle, (sr_vec2){far[0], far[1]});
    const sr_band one = sr_band_across(normals[2], far[2]), other = sr_band_across(normals[3], far[3]);
    const sr_rgba color = on->color, *texels = level->texels;
    const int width = level->width;
    for (int y = bounds.y0; y < bounds.y1; y++) {
        const float dy = (float)y + 0.5f - on->middle.y, origin = on->middle.x + 0.5f;
        const float first = origin + sr_max(one.slope * dy - one.half, other.slope * dy - other.half),
                    last = origin + sr_min(one.slope * dy + one.half, other.slope * dy + other.half);
        const int right = (int)sr_clamp(last, 0, (float)bounds.x1);
        for (int left = (int)sr_clamp(first, (float)bounds.x0, (float)bounds.x1); left < right; left += SR_LANE_STEP) {
            const int count = sr_min_int(right - left, SR_LANE_STEP), index = sr_canvas_index(canvas, left, y);
            const float dx = (float)left + 0.5f - on->middle.x;
            sr_rgba *pixels = canvas->layer.pixels + index;
            _Alignas(64) float u[SR_LANE_STEP], v[SR_LANE_STEP];
            SR_ONE_STEP
            for (int i = 0; i < SR_LANE_STEP; i++) {
                u[i] = (dx + (float)i) * per_x.x + dy * per_y.x;
                v[i] = (dx + (float)i) * per_x.y + dy * per_y.y;
            }
            if (plain) {
                sr_texel_places places;
                sr_find_texels(&places, level, u, v);
                for (int i = 0; i < count; i++)
                    sr_deposit_pixel(&pixels[i], sr_read_texel(texels, width, &places, i) * color, covers);
            } else {
                sr_rgba sum[SR_LANE_STEP];
                sr_expose_span(sum, canvas, self, u, v, sweep, reach, index, count);
                for (int i = 0; i < count; i++)
                    sr_deposit_pixel(&pixels[i], sum[i] * color, covers);
            }
        }
    }
}
