/* A round splat is drawn from its radial profile. */
#pragma once

#include "draw/splat/block.h"

typedef struct {
    const sr_footprint *on;
    sr_radial_profile profile;
    sr_distance distance;
    float bokeh, rim, mean; /* the last is that of the profile's weight over the figure's square */
} sr_round_splat;

SR_INLINE float sr_round_weight(const sr_round_splat *self, float squared, bool defocused)
{
    const float sharp = sr_ramp_weight(&self->profile, (self->profile.outer - squared) * self->profile.per_ramp);
    return defocused ? sr_lerp(sharp, self->mean * sr_bokeh_weight(squared, self->rim), self->bokeh) : sharp;
}

/* For one that is still and in focus, and that nothing hides. What rows and columns share is worked out once. */
SR_INLINE void sr_draw_plain_round(const sr_canvas *canvas, const sr_splat *splat, const sr_radial_profile *given,
                                   bool covers)
{
    const sr_radial_profile profile = *given;
    const float radius = sr_from_bits(splat->shape) / 2, reach = profile.radius * radius,
                per_square = profile.per_ramp / (radius * radius);
    const sr_rect bounds = sr_canvas_bounds(canvas, (sr_vec2){splat->x, splat->y}, (sr_vec2){reach, reach});
    const int columns = (bounds.x1 - bounds.x0 + 3) >> 2, rows = (bounds.y1 - bounds.y0 + 3) >> 2;
    const float dx = (float)bounds.x0 + 0.5f - splat->x, dy = (float)bounds.y0 + 0.5f - splat->y;
    const sr_rgba color = splat->color * profile.tint;
    sr_rgba *corner = canvas->layer.pixels + sr_canvas_index(canvas, bounds.x0, bounds.y0);
    _Alignas(64) float x[SR_LANE_STEP], y[SR_LANE_STEP], across[SR_TILE_WIDTH / 4][SR_LANE_STEP];
    SR_ONE_STEP
    for (int i = 0; i < SR_LANE_STEP; i++)
        x[i] = dx + sr_lane_x[i], y[i] = dy + sr_lane_y[i];
    for (int column = 0; column < columns; column++) {
        SR_ONE_STEP
        for (int i = 0; i < SR_LANE_STEP; i++)
            across[column][i] = x[i] * x[i] * per_square, x[i] += 4;
    }
    for (int row = 0; row < rows; row++, corner += (ptrdiff_t)4 * SR_TILE_STRIDE) {
        _Alignas(64) float down[SR_LANE_STEP], weight[SR_LANE_STEP];
        SR_ONE_STEP
        for (int i = 0; i < SR_LANE_STEP; i++)
            down[i] = profile.outer * profile.per_ramp - y[i] * y[i] * per_square, y[i] += 4;
        for (ptrdiff_t column = 0; column < columns; column++) {
            SR_ONE_STEP
            for (int i = 0; i < SR_LANE_STEP; i++)
                weight[i] = sr_ramp_weight(&profile, down[i] - across[column][i]);
            sr_deposit_weights(corner + 4 * column, SR_TILE_STRIDE, weight, color, covers);
        }
    }
}

/* With the shutter, the lens and objects. A swept one is the mean of samples over the part of the shutter in which it
 * passes over each pixel. Lengths are in the figure's coordinates, turned so that it moves along the first. */
SR_INLINE void sr_draw_round(const sr_canvas *canvas, const sr_round_splat *given, bool defocused)
{
    const sr_round_splat self = *given;
    const sr_footprint *on = self.on;
    const float outer = defocused ? sr_max(self.profile.radius, 1) : self.profile.radius,
                per_pixel = 1 / sr_vec2_length(on->across), moved = sr_vec2_length(on->sweep);
    const sr_vec2 way = moved > 0 ? sr_vec2_scale(on->sweep, per_pixel / moved) : (sr_vec2){per_pixel, 0};
    const int taps = moved == 0 ? 1 : self.profile.flat_topped || defocused ? 8 : 4;
    const float half = moved * per_pixel / 2, per_tap = 1 / (float)taps;
    const sr_rgba color = on->color * self.profile.tint * (moved > 0 ? 0.5f / half : 1);
    sr_block_rows rows;
    sr_find_rows(&rows, canvas, on, (sr_vec2){outer, outer}, outer, moved > 0);
    SR_EACH_BLOCK (rows) {
        const sr_vec2 corner = {(float)left + 0.5f - on->middle.x, (float)top + 0.5f - on->middle.y};
        const int index = sr_canvas_index(canvas, left, top);
        _Alignas(64) float aside[SR_LANE_STEP], along[SR_LANE_STEP], step[SR_LANE_STEP], weight[SR_LANE_STEP];
        SR_ONE_STEP
        for (int i = 0; i < SR_LANE_STEP; i++) {
            const sr_vec2 at = {corner.x + sr_lane_x[i], corner.y + sr_lane_y[i]};
            along[i] = sr_vec2_dot(at, way), aside[i] = sr_vec2_cross(at, way) * sr_vec2_cross(at, way);
            step[i] = 1, weight[i] = 0;
        }
        if (moved > 0) {
            SR_ONE_STEP
            for (int i = 0; i < SR_LANE_STEP; i++) {
                const float chord = sqrtf(sr_max(outer * outer - aside[i], 0)), from = sr_max(along[i] - half, -chord);
                step[i] = sr_max(sr_min(along[i] + half, chord) - from, 0) * per_tap;
                along[i] = from + step[i] / 2;
            }
        }
        for (int tap = 0; tap < taps; tap++) {
            SR_ONE_STEP
            for (int i = 0; i < SR_LANE_STEP; i++) {
                weight[i] += sr_round_weight(&self, aside[i] + along[i] * along[i], defocused) * step[i];
                along[i] += step[i];
            }
        }
        if (self.distance.farthest > canvas->nearest)
            sr_hide_block(weight, canvas, index, self.distance, corner);
        sr_deposit_weights(canvas->layer.pixels + index, SR_TILE_STRIDE, weight, color, canvas->covers);
    }
}
