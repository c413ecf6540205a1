/* A point splat shares its light among 4x4 pixels, by a bump that is integrated over each. */
#pragma once

#include "draw/splat/canvas.h"

/* Narrower than this, a moving point would pulse as it crosses from pixel to pixel. */
#define SR_LEAST_VARIANCE 0.09f

/* The first of the four, for a centre that is not far outside the frame. */
SR_INLINE int sr_first_pixel(float centre)
{
    return (int)(centre + (16 - 1.5f)) - 16;
}

SR_INLINE float sr_bump_sharpness(float variance)
{
    return 1 / sqrtf(7 * sr_max(variance, SR_LEAST_VARIANCE));
}

/* The share of a (1 - x^2)^2 bump that lies left of x, less a half. */
SR_INLINE float sr_bump_share(float x)
{
    x = sr_clamp(x, -1, 1);
    const float square = x * x;
    return x * (15.0f / 16 + square * (-10.0f / 16 + square * (3.0f / 16)));
}

/* Fills lane i of an even number of rows. The outer pixels take the tails, so they always sum to `total`. */
SR_INLINE void sr_bump_spread(float centre, float sharpness, float total, int taps, float *weight, int stride, int i)
{
    const int first = sr_first_pixel(centre) + 2 - taps / 2;
    const float border = (float)first + 1 - centre;
    float before = -0.5f;
#pragma GCC unroll 8
    for (int tap = 0; tap < taps; tap++) {
        const float share = tap == taps - 1 ? 0.5f : sr_bump_share((tap ? border + (float)tap : border) * sharpness);
        weight[tap * stride + i] = (share - before) * total;
        before = share;
    }
}

/* The bump peaks above a flat figure of the same spread, and nothing may cover more than all. */
#define SR_DEPOSIT(pixel, part, covers) \
    ((pixel) = (covers) ? (pixel) * (1 - sr_min((part)[3], 1)) + (part) / sr_max((part)[3], 1) : (pixel) + (part))

/* Points are weighed a group at a time, which vectorises. */
enum { SR_SPLAT_GROUP = 128 };

typedef struct {
    _Alignas(64) float across[4 * SR_SPLAT_GROUP], down[4 * SR_SPLAT_GROUP];
    int corner[SR_SPLAT_GROUP];
} sr_point_weights;

/* What it gives for a splat of another kind means nothing. */
SR_INLINE void sr_weigh_points(sr_point_weights *restrict out, const sr_splat *restrict splats, int count,
                               const sr_canvas *canvas)
{
    /* Reading the records in the loop below would leave its last lanes to scalar code. */
    float x[SR_SPLAT_GROUP], y[SR_SPLAT_GROUP], variance[SR_SPLAT_GROUP];
    const int lanes = sr_lanes_for(count);
    const float scale = (float)(1 << canvas->level), shrink = 1 / scale;
    for (int i = 0; i < lanes; i++) {
        x[i] = sr_clamp(splats[i].x * shrink, -8, 1e5f);
        y[i] = sr_clamp(splats[i].y * shrink, -8, 1e5f);
        variance[i] = sr_from_bits(splats[i].shape);
    }
    for (int i = 0; i < lanes; i++) {
        const float sharpness = sr_bump_sharpness(variance[i]) * scale;
        sr_bump_spread(x[i], sharpness, shrink, 4, out->across, SR_SPLAT_GROUP, i);
        sr_bump_spread(y[i], sharpness, shrink, 4, out->down, SR_SPLAT_GROUP, i);
        out->corner[i] = sr_canvas_index(canvas, sr_first_pixel(x[i]), sr_first_pixel(y[i]));
    }
}

SR_INLINE void sr_draw_point(const sr_canvas *canvas, const sr_splat *splat, const sr_point_weights *weights, int i,
                             bool covers)
{
    const float *across = weights->across + i, *down = weights->down + i;
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): points are weighed in any group that has one.
    const float a = across[0], b = across[SR_SPLAT_GROUP], c = across[2 * SR_SPLAT_GROUP],
                d = across[3 * SR_SPLAT_GROUP];
    const sr_rgba light = splat->color;
    const bool hides = splat->depth > canvas->nearest;
    sr_rgba *corner = canvas->layer.pixels + weights->corner[i];
    if (!covers && !hides) {
        /* The commonest case, two pixels at a time. */
        const sr_rgba_pair both = SR_PAIR_OF(light, light), left = both * (sr_rgba_pair){a, a, a, a, b, b, b, b},
                           right = both * (sr_rgba_pair){c, c, c, c, d, d, d, d};
        for (int y = 0; y < 4; y++) {
            sr_rgba_pair *row = (sr_rgba_pair *)(corner + (ptrdiff_t)y * SR_TILE_STRIDE);
            row[0] += left * down[y * SR_SPLAT_GROUP];
            row[1] += right * down[y * SR_SPLAT_GROUP];
        }
        return;
    }
    const sr_rgba row[4] = {light * a, light * b, light * c, light * d};
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++) {
            const int at = y * SR_TILE_STRIDE + x;
            const float shown =
                hides ? sr_canvas_visibility(canvas, weights->corner[i] + at, splat->depth, SR_NOT_SOFT) : 1;
            const sr_rgba part = row[x] * (down[y * SR_SPLAT_GROUP] * shown);
            SR_DEPOSIT(corner[at], part, covers);
        }
}
