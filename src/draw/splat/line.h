/* A line splat is drawn a column at a time along its major axis, with a point's bump across it. */
#pragma once

#include "draw/splat/point.h"

/* The share of its light that lies behind a place on it. */
SR_INLINE float sr_light_behind(float u, float taper)
{
    u = sr_clamp(u, 0, 1);
    const float square = u * u;
    return taper > 1 ? square * square * (5 - 4 * u) : u + taper * (square - u);
}

SR_INLINE void sr_draw_line(const sr_canvas *canvas, const sr_splat *splat, const sr_line *line, bool covers,
                            bool hides)
{
    const bool steep = fabsf(line->half.y) > fabsf(line->half.x);
    const float scale = (float)(1 << canvas->level), shrink = 1 / scale;
    const sr_rect tile = canvas->layer.rect;
    const int along0 = steep ? tile.y0 : tile.x0, along1 = steep ? tile.y1 : tile.x1;
    const int side0 = steep ? tile.x0 : tile.y0, breadth = (steep ? tile.x1 : tile.y1) - side0;
    const int along_step = steep ? SR_TILE_STRIDE : 1, side_step = steep ? 1 : SR_TILE_STRIDE;
    const float major = steep ? line->half.y : line->half.x, minor = steep ? line->half.x : line->half.y;
    const float middle = (steep ? splat->y : splat->x) * shrink,
                side = (steep ? splat->x : splat->y) * shrink - (float)side0;
    /* Its own width blurs its ends, which a line that is longer by the same variance stands in for. */
    const float reach = shrink * (line->joined ? sr_max(fabsf(major), 1e-3f)
                                               : sqrtf(major * major + 3 * sr_max(line->variance, SR_LEAST_VARIANCE)));
    const float slope = major != 0 ? minor / major : 0, slant = slope * slope,
                per_pixel = (major < 0 ? -0.5f : 0.5f) / reach;
    const float sharpness = sr_bump_sharpness(line->variance * (1 + slant) + slant / 12 * scale * scale) * scale,
                taper = line->taper;
    /* Only as far as it runs within the tile's breadth. */
    const float per_slope = 1 / (fabsf(slope) > 1e-6f ? slope : 1e-6f), one = (-3 - side) * per_slope,
                other = ((float)breadth + 3 - side) * per_slope;
    const float first = middle + sr_max(-reach, sr_min(one, other)), last = middle + sr_min(reach, sr_max(one, other));
    const int past = (int)sr_clamp(last + 1, (float)along0, (float)along1);
    const sr_rgba light = splat->color * (shrink * shrink);
    for (int start = (int)sr_clamp(first, (float)along0, (float)along1); start < past; start += SR_LANE_STEP) {
        _Alignas(64) float weight[4 * SR_LANE_STEP];
        _Alignas(64) int beside[SR_LANE_STEP];
        for (int i = 0; i < SR_LANE_STEP; i++) {
            const float from_middle = (float)(start + i) - middle, u = 0.5f + from_middle * per_pixel;
            const float share = fabsf(sr_light_behind(u + per_pixel, taper) - sr_light_behind(u, taper));
            const float centre = sr_clamp(side + (from_middle + 0.5f) * slope, -8, SR_TILE_WIDTH + 8);
            sr_bump_spread(centre, sharpness, share, weight, SR_LANE_STEP, i);
            beside[i] = sr_first_pixel(centre);
        }
        for (int i = 0, count = sr_min_int(past - start, SR_LANE_STEP); i < count; i++) {
            if (beside[i] < -3 || beside[i] >= breadth)
                continue;
            for (int tap = 0; tap < 4; tap++) {
                const int at = (start + i - along0) * along_step + (beside[i] + tap) * side_step;
                const float shown = hides ? sr_canvas_visibility(canvas, at, splat->depth, SR_NOT_SOFT) : 1;
                const sr_rgba part = light * (weight[tap * SR_LANE_STEP + i] * shown);
                SR_DEPOSIT(canvas->layer.pixels[at], part, covers);
            }
        }
    }
}
