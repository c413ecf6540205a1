/* A round splat is drawn from its radial profile, 4x4 pixels at a time. */
#pragma once

#include "draw/project/footprint.h"
#include "draw/splat/canvas.h"
#include "draw/splat/mip_chain.h"

typedef struct {
    sr_vec2 middle, sweep;
    float radius;
    sr_rgba color;
    float depth, per_soft, farthest;
    float bokeh, rim, mean; /* the last is that of the profile's weight over the figure's square */
} sr_round_splat;

typedef float sr_eight_floats __attribute__((vector_size(32), may_alias));

SR_INLINE float sr_round_weight(const sr_round_splat *self, const sr_radial_profile *profile, float squared,
                                bool defocused)
{
    const float sharp = sr_radial_weight(profile, squared);
    return defocused ? sr_lerp(sharp, self->mean * sr_bokeh_weight(squared, self->rim), self->bokeh) : sharp;
}

/* The mean over the shutter, from samples of the part of it in which the figure passes over each pixel. Lengths are in
 * the figure's coordinates. */
SR_INLINE void sr_weigh_swept(float *restrict weight, const float *x, const float *y, const sr_round_splat *self,
                              const sr_radial_profile *profile, float outer, sr_vec2 way, float half)
{
    const int taps = profile->flat_topped || self->bokeh > 0 ? 8 : 4;
    _Alignas(64) float aside[SR_LANE_STEP], from[SR_LANE_STEP], step[SR_LANE_STEP];
    SR_ONE_STEP
    for (int i = 0; i < SR_LANE_STEP; i++) {
        const float along = x[i] * way.x + y[i] * way.y, across = x[i] * way.y - y[i] * way.x;
        const float chord = sqrtf(sr_max(outer - across * across, 0));
        aside[i] = across * across;
        from[i] = sr_max(along - half, -chord);
        step[i] = sr_max(sr_min(along + half, chord) - from[i], 0) * (1 / (float)taps);
        weight[i] = 0;
    }
    for (int tap = 0; tap < taps; tap++) {
        if (self->bokeh > 0) {
            SR_ONE_STEP
            for (int i = 0; i < SR_LANE_STEP; i++) {
                const float along = from[i] + ((float)tap + 0.5f) * step[i];
                weight[i] += sr_round_weight(self, profile, aside[i] + along * along, true) * step[i] * (0.5f / half);
            }
        } else {
            SR_ONE_STEP
            for (int i = 0; i < SR_LANE_STEP; i++) {
                const float along = from[i] + ((float)tap + 0.5f) * step[i];
                weight[i] += sr_round_weight(self, profile, aside[i] + along * along, false) * step[i] * (0.5f / half);
            }
        }
    }
}

/* Blocks that have been weighed, and wait to be added to the tile. Each loop alone is short, so the processor can work
 * on many blocks at once. Whatever else is drawn must flush it first. */
enum { SR_QUEUED_BLOCKS = SR_TILE_WIDTH / 4 };
typedef struct {
    _Alignas(64) float weights[SR_QUEUED_BLOCKS][SR_LANE_STEP];
    sr_rgba colors[SR_QUEUED_BLOCKS];
    int corners[SR_QUEUED_BLOCKS];
    int count;
} sr_block_queue;

SR_INLINE void sr_flush_blocks(const sr_canvas *canvas, sr_block_queue *queue, bool covers)
{
    sr_rgba *pixels = canvas->layer.pixels;
    for (int block = 0, count = queue->count; block < count; block++) {
        const sr_rgba color = queue->colors[block];
        const sr_rgba_pair both = SR_PAIR_OF(color, color);
        sr_rgba *corner = pixels + queue->corners[block];
        for (int y = 0; y < 4; y++) {
            const sr_eight_floats two_rows = ((const sr_eight_floats *)queue->weights[block])[y / 2];
            const float a = two_rows[y % 2 * 4], b = two_rows[y % 2 * 4 + 1], c = two_rows[y % 2 * 4 + 2],
                        d = two_rows[y % 2 * 4 + 3];
            const sr_rgba_pair shares[2] = {{a, a, a, a, b, b, b, b}, {c, c, c, c, d, d, d, d}};
            sr_rgba_pair *row = (sr_rgba_pair *)(corner + (ptrdiff_t)y * SR_TILE_STRIDE);
            for (int x = 0; x < 2; x++)
                if (covers)
                    row[x] += (both - row[x] * color[3]) * shares[x];
                else
                    row[x] += both * shares[x];
        }
    }
    queue->count = 0;
}

/* If it is `plain`, it is neither swept nor out of focus. */
SR_INLINE void sr_draw_round(const sr_canvas *canvas, sr_block_queue *queue, const sr_round_splat *self,
                             const sr_radial_profile *given, bool covers, bool plain)
{
    static const float columns[SR_LANE_STEP] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3},
                       rows[SR_LANE_STEP] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    const sr_radial_profile profile = *given;
    const float outer = !plain && self->bokeh > 0 ? sr_max(profile.radius, 1) : profile.radius;
    const float per_pixel = 1 / self->radius, radius = outer * self->radius,
                moved = plain ? 0 : sr_vec2_length(self->sweep);
    const sr_vec2 way = moved > 0 ? sr_vec2_scale(self->sweep, 1 / moved) : (sr_vec2){1, 0};
    const sr_vec2 reach = {radius + fabsf(way.x) * moved / 2, radius + fabsf(way.y) * moved / 2};
    const sr_band band = sr_band_across(sr_vec2_beside(way), radius);
    const sr_rect bounds = sr_canvas_bounds(canvas, self->middle, plain ? (sr_vec2){radius, radius} : reach);
    const sr_rgba color = self->color * profile.tint;
    const bool hides = self->farthest > canvas->nearest;
    for (int top = bounds.y0; top < bounds.y1; top += 4) {
        const float dy = (float)top + 0.5f - self->middle.y;
        int left = bounds.x0, right = bounds.x1;
        if (moved > 0) {
            const float centre = self->middle.x + 0.5f + band.slope * (dy + 1.5f),
                        half = band.half + 1.5f * fabsf(band.slope);
            left = (int)sr_max(centre - half, (float)left);
            right = (int)sr_min(centre + half, (float)right);
        }
        if (queue->count + (right - left + 3) / 4 > SR_QUEUED_BLOCKS)
            sr_flush_blocks(canvas, queue, covers);
        int block = queue->count;
        for (float dx = (float)left + 0.5f - self->middle.x; left < right; left += 4, dx += 4, block++) {
            _Alignas(64) float x[SR_LANE_STEP], y[SR_LANE_STEP];
            float *weight = queue->weights[block];
            const int index = queue->corners[block] = sr_canvas_index(canvas, left, top);
            queue->colors[block] = color;
            SR_ONE_STEP
            for (int i = 0; i < SR_LANE_STEP; i++) {
                x[i] = (dx + columns[i]) * per_pixel;
                y[i] = (dy + rows[i]) * per_pixel;
                weight[i] = sr_radial_weight(&profile, x[i] * x[i] + y[i] * y[i]);
            }
            if (moved > 0) {
                sr_weigh_swept(weight, x, y, self, &profile, outer * outer, way, moved * per_pixel / 2);
            } else if (!plain && self->bokeh > 0) {
                SR_ONE_STEP
                for (int i = 0; i < SR_LANE_STEP; i++)
                    weight[i] = sr_round_weight(self, &profile, x[i] * x[i] + y[i] * y[i], true);
            }
            for (int row = 0; hides && row < 4; row++)
                for (int i = 0; i < 4; i++)
                    weight[4 * row + i] *=
                        sr_canvas_visibility(canvas, index + row * SR_TILE_STRIDE + i, self->depth, self->per_soft);
        }
        queue->count = block;
    }
}
