#include "draw/splat/dashes.h"

#include "draw/splat/bump.h"

#include <stdlib.h>
#include <string.h>

enum { RUN = 16 };

/* A dash is drawn a column at a time along its major axis, four pixels across. */
typedef struct {
    int steep;          /* its major axis is y */
    float first, last;  /* along that axis, rising */
    float middle, side; /* on the major and the minor axis */
    float slope;
    float per_pixel; /* of the way from tail to head; negative if that runs against the axis */
} course;

SR_INLINE course course_of(const sr_dash *dash)
{
    const int steep = fabsf(dash->half.y) > fabsf(dash->half.x);
    const float major = steep ? dash->half.y : dash->half.x, minor = steep ? dash->half.x : dash->half.y;
    const float middle = steep ? dash->middle.y : dash->middle.x;
    /* Its own width blurs its ends, which a line that is longer by the same variance stands in for. */
    const float reach = dash->joined ? sr_max(fabsf(major), 1e-3f)
                                     : sqrtf(major * major + 3 * sr_max(dash->middle.variance, SR_LEAST_VARIANCE));
    return (course){steep,
                    middle - reach,
                    middle + reach,
                    middle,
                    steep ? dash->middle.x : dash->middle.y,
                    major != 0 ? minor / major : 0,
                    (major < 0 ? -0.5f : 0.5f) / reach};
}

/* Counts the dash in every tile it touches and, given somewhere to, puts it there. */
SR_INLINE void deal(const sr_dash *dash, sr_grid grid, uint32_t *restrict next, sr_dash *restrict sorted)
{
    const course way = course_of(dash);
    const float length = (float)(way.steep ? grid.height : grid.width),
                breadth = (float)(way.steep ? grid.width : grid.height);
    const int along_size = way.steep ? SR_TILE_HEIGHT : SR_TILE_WIDTH;
    const float per_side = way.steep ? 1.0f / SR_TILE_WIDTH : 1.0f / SR_TILE_HEIGHT,
                per_along = way.steep ? 1.0f / SR_TILE_HEIGHT : 1.0f / SR_TILE_WIDTH;
    if (!(way.last >= 0 && way.first < length))
        return;
    const int last = (int)(sr_min(way.last, length - 1) * per_along);
    for (int along = (int)(sr_max(way.first, 0) * per_along); along <= last; along++) {
        const float a = way.side + (sr_max(way.first, (float)(along * along_size)) - way.middle) * way.slope;
        const float b = way.side + (sr_min(way.last, (float)((along + 1) * along_size)) - way.middle) * way.slope;
        const float low = sr_min(a, b) - 3, high = sr_max(a, b) + 3;
        if (!(high >= 0 && low < breadth))
            continue;
        for (int side = (int)(sr_max(low, 0) * per_side), end = (int)(sr_min(high, breadth - 1) * per_side);
             side <= end; side++) {
            const uint32_t place = next[way.steep ? along * grid.columns + side : side * grid.columns + along]++;
            if (sorted)
                sorted[place] = *dash;
        }
    }
}

void sr_dashes_bin(sr_dash_bins *bins, const sr_dashes *dashes, sr_grid grid)
{
    bins->ends.count = 0;
    if (!dashes->count)
        return;
    uint32_t *next = sr_bins_clear(&bins->ends, grid);
    for (size_t i = 0; i < dashes->count; i++)
        deal(&dashes->items[i], grid, next, NULL);
    const size_t total = sr_bins_start(&bins->ends);
    sr_dash *sorted = SR_RESERVE(bins->sorted, total + 1);
    for (size_t i = 0; i < dashes->count; i++)
        deal(&dashes->items[i], grid, next, sorted);
}

void sr_dash_bins_release(sr_dash_bins *bins)
{
    free(bins->sorted.items);
    free(bins->ends.items);
}

/* The share of its light that lies behind a place on it. */
SR_INLINE float light_behind(float u, float taper)
{
    u = sr_clamp(u, 0, 1);
    const float square = u * u;
    return taper > 1 ? square * square * (5 - 4 * u) : u + taper * (square - u);
}

SR_INLINE void draw_dash(const sr_dash *dash, const sr_canvas *onto, bool covers, bool hides)
{
    const float scale = (float)(1 << onto->level), shrink = 1 / scale;
    const course full = course_of(dash),
                 way = {full.steep,         full.first * shrink, full.last * shrink,    full.middle * shrink,
                        full.side * shrink, full.slope,          full.per_pixel * scale};
    const sr_rect rect = onto->layer.rect;
    const int along0 = way.steep ? rect.y0 : rect.x0, along1 = way.steep ? rect.y1 : rect.x1;
    const int side0 = way.steep ? rect.x0 : rect.y0, breadth = (way.steep ? rect.x1 : rect.y1) - side0;
    const int along_step = way.steep ? SR_TILE_STRIDE : 1, side_step = way.steep ? 1 : SR_TILE_STRIDE;
    const float slant = way.slope * way.slope, taper = dash->taper, inverse_depth = dash->middle.inverse_depth;
    const float sharpness = sr_bump_sharpness(dash->middle.variance * (1 + slant) + slant / 12 * scale * scale) * scale;
    const int past = (int)sr_clamp(way.last + 1, (float)along0, (float)along1);
    const sr_rgba light = dash->middle.light * (shrink * shrink);
    for (int start = (int)sr_clamp(way.first, (float)along0, (float)along1); start < past; start += RUN) {
        _Alignas(64) float weight[4 * RUN];
        _Alignas(64) int side[RUN];
        for (int i = 0; i < RUN; i++) {
            const float from_middle = (float)(start + i) - way.middle, u = 0.5f + from_middle * way.per_pixel;
            const float share = fabsf(light_behind(u + way.per_pixel, taper) - light_behind(u, taper));
            const float centre =
                sr_clamp(way.side + (from_middle + 0.5f) * way.slope - (float)side0, -8, SR_TILE_WIDTH + 8);
            sr_bump_spread(centre, sharpness, share, weight, RUN, i);
            side[i] = sr_first_pixel(centre);
        }
        for (int i = 0, count = sr_min_int(past - start, RUN); i < count; i++) {
            if (side[i] < -3 || side[i] >= breadth)
                continue;
            const int first = (start + i - along0) * along_step + side[i] * side_step;
            for (int tap = 0; tap < 4; tap++) {
                const int at = first + tap * side_step;
                const sr_rgba part =
                    light * (hides && onto->inverse_depth[at] > inverse_depth ? 0 : weight[tap * RUN + i]);
                SR_DEPOSIT(onto->layer.pixels[at], part, covers);
            }
        }
    }
}

SR_KERNEL(draw_all, (const sr_dash *dashes, size_t count, const sr_canvas *canvas), (dashes, count, canvas))
{
    const sr_canvas onto = *canvas;
    for (size_t i = 0; i < count; i++) {
        const bool hides = dashes[i].middle.inverse_depth < onto.nearest;
        if (onto.covers)
            draw_dash(&dashes[i], &onto, true, hides);
        else if (hides)
            draw_dash(&dashes[i], &onto, false, true);
        else
            draw_dash(&dashes[i], &onto, false, false);
    }
}

void sr_dashes_draw(const sr_dash_bins *bins, size_t tile, const sr_canvas *onto)
{
    const size_t count = sr_bin_count(&bins->ends, tile);
    if (count)
        draw_all(bins->sorted.items + bins->ends.items[tile] - count, count, onto);
}
