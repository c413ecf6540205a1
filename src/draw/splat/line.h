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

enum { SR_WIDE_TAPS = 8 };

/* What lies along a line, in columns. */
typedef struct {
    float blur;  /* the width of the box that its light is averaged over */
    float shear; /* how much farther along it a pixel is, for each that it lies to the side */
    float per_pixel, taper;
    float tilt; /* a taper that is not blurred, so that a piece which fades out does so at its very end */
} sr_line_profile;

/* Its light about a place so many columns from its middle, times `blur`. */
SR_INLINE float sr_light_about(float place, sr_line_profile along)
{
    const float u = 0.5f + place * along.per_pixel, half_blur = along.blur / 2 * along.per_pixel;
    return fabsf(sr_light_behind(u + half_blur, along.taper) - sr_light_behind(u - half_blur, along.taper)) *
           (1 + along.tilt * (2 * sr_clamp(u, 0, 1) - 1));
}

/* If `wide`, each pixel of a column has the light of its own place along the line. */
SR_INLINE void sr_draw_columns(const sr_canvas *canvas, const sr_splat *splat, const sr_line *line, bool covers,
                               bool hides, bool wide)
{
    const int taps = wide ? SR_WIDE_TAPS : 4;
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
    const float reach =
        shrink * (line->joined || line->wide ? sr_max(fabsf(major), 1e-3f)
                                             : sqrtf(major * major + 3 * sr_max(line->variance, SR_LEAST_VARIANCE)));
    const float slope = major != 0 ? minor / major : 0, slant = slope * slope,
                per_pixel = (major < 0 ? -0.5f : 0.5f) / reach;
    const float sharpness = sr_bump_sharpness(line->variance * (1 + slant) + slant / 12 * scale * scale) * scale,
                taper = line->taper;
    /* The ends of a piece are softened by its width, less so at its sides, which rounds a cap. They add up to those of
     * its neighbours. */
    const float smear = 2 * reach * line->smear, cap = 21 * line->cap * shrink * shrink / (1 + slant);
    const sr_line_profile along = {sqrtf(smear * smear + sr_max(cap, 1)), slope / (1 + slant), per_pixel,
                                   cap > 0 ? 0 : taper, cap > 0 ? taper : 0};
    const float extent = reach + (along.blur - 1) / 2 + (wide ? 4 * fabsf(along.shear) : 0), per_blur = 1 / along.blur;
    const float rounding = cap > 0 ? 0.6f / (7 * line->cap * (1 + slant)) : 0;
    /* Only as far as it runs within the tile's breadth. */
    const float per_slope = 1 / (fabsf(slope) > 1e-6f ? slope : 1e-6f), one = ((float)(1 - taps) - side) * per_slope,
                other = ((float)(breadth + taps - 1) - side) * per_slope;
    const float first = middle + sr_max(-extent, sr_min(one, other)),
                last = middle + sr_min(extent, sr_max(one, other));
    const int past = (int)sr_clamp(last + 1, (float)along0, (float)along1);
    const sr_rgba light = splat->color * (shrink * shrink);
    for (int start = (int)sr_clamp(first, (float)along0, (float)along1); start < past; start += SR_LANE_STEP) {
        _Alignas(64) float weight[SR_WIDE_TAPS * SR_LANE_STEP];
        _Alignas(64) int beside[SR_LANE_STEP];
        for (int i = 0; i < SR_LANE_STEP; i++) {
            const float place = (float)(start + i) + 0.5f - middle;
            const float centre = sr_clamp(side + place * slope, -8, SR_TILE_WIDTH + 8);
            sr_bump_spread(centre, sharpness, wide ? 1 : per_blur * sr_light_about(place, along), taps, weight,
                           SR_LANE_STEP, i);
            beside[i] = sr_first_pixel(centre) + 2 - taps / 2;
            if (!wide)
                continue;
#pragma GCC unroll 8
            for (int tap = 0; tap < SR_WIDE_TAPS; tap++) {
                const float aside = (float)(beside[i] + tap) + 0.5f - centre;
                sr_line_profile own = along;
                own.blur = sr_max(along.blur * (1 - aside * aside * rounding), 1);
                weight[tap * SR_LANE_STEP + i] *= sr_light_about(place + aside * along.shear, own) / own.blur;
            }
        }
        for (int i = 0, count = sr_min_int(past - start, SR_LANE_STEP); i < count; i++) {
            /* The tile's rim has room for four at a time. */
            for (int four = 0; four < taps; four += 4) {
                if (beside[i] + four < -3 || beside[i] + four >= breadth)
                    continue;
                for (int tap = four; tap < four + 4; tap++) {
                    const int at = (start + i - along0) * along_step + (beside[i] + tap) * side_step;
                    const float shown = hides ? sr_canvas_visibility(canvas, at, splat->depth, SR_NOT_SOFT) : 1;
                    const sr_rgba part = light * (weight[tap * SR_LANE_STEP + i] * shown);
                    SR_DEPOSIT(canvas->layer.pixels[at], part, covers);
                }
            }
        }
    }
}

SR_INLINE void sr_draw_line(const sr_canvas *canvas, const sr_splat *splat, const sr_line *line, bool covers,
                            bool hides)
{
    if (line->wide && canvas->level == 0)
        sr_draw_columns(canvas, splat, line, covers, hides, true);
    else
        sr_draw_columns(canvas, splat, line, covers, hides, false);
}
