#include "value/spline.h"

#include <stdlib.h>

/* 64 pieces keep a quarter circle within 0.01% of its radius. Many points make short spans, which need fewer. */
enum { MOST_PIECES = 64, FEWEST_PIECES = 4, PIECES_IN_ALL = 1 << 14 };

typedef struct {
    const sr_vec *points;
    ptrdiff_t count;
    bool closed;
} control_points;

static float distance(sr_vec a, sr_vec b)
{
    return sr_length(sr_sub(a, b));
}

/* Beyond an open end lies the mirror image of its neighbour, so that the curve sets off straight. */
static sr_vec point_of(control_points line, ptrdiff_t index)
{
    if (line.closed || (index >= 0 && index < line.count))
        return line.points[(index + line.count) % line.count];
    const ptrdiff_t end = index < 0 ? 0 : line.count - 1;
    return sr_sub(sr_scale(line.points[end], 2), line.points[2 * end - index]);
}

/* The root of a span's length, which is what makes the curve centripetal. */
static float knot_spacing(control_points line, ptrdiff_t span)
{
    return sr_max(sqrtf(distance(point_of(line, span), point_of(line, span + 1))), 1e-9f);
}

/* Of the parabola through a point and its two neighbours. */
static sr_vec slope_at(control_points line, ptrdiff_t index)
{
    const float before = knot_spacing(line, index - 1), after = knot_spacing(line, index);
    const sr_vec here = point_of(line, index);
    const sr_vec in = sr_sub(here, point_of(line, index - 1)), out = sr_sub(point_of(line, index + 1), here);
    return sr_scale(sr_madd(sr_scale(in, after / before), out, before / after), 1 / (before + after));
}

/* Hermite's cubic, as the straight line plus a bow that is 0 at both ends. */
static void divide_span(control_points line, ptrdiff_t span, int pieces, sr_vec *out)
{
    const sr_vec from = point_of(line, span), rise = sr_sub(point_of(line, span + 1), from);
    const sr_vec first = sr_sub(sr_scale(slope_at(line, span), knot_spacing(line, span)), rise);
    const sr_vec last = sr_sub(rise, sr_scale(slope_at(line, span + 1), knot_spacing(line, span)));
    for (int i = 1; i < pieces; i++) {
        const float x = (float)i / (float)pieces;
        out[i] = sr_madd(sr_madd(from, rise, x), sr_madd(first, sr_sub(last, first), x), x * (1 - x));
    }
}

static sr_spline measure(sr_arena *arena, const sr_vec *points, size_t count)
{
    float *shares = sr_arena_alloc(arena, count, sizeof *shares);
    double length = 0;
    for (size_t i = 1; i < count; i++) {
        length += distance(points[i - 1], points[i]);
        shares[i] = (float)length;
    }
    for (size_t i = 1; i < count; i++)
        shares[i] = length > 0 ? shares[i] / (float)length : 1;
    return (sr_spline){points, shares, count, (float)length};
}

sr_spline sr_spline_through(sr_arena *arena, const sr_vec *points, size_t count, bool smooth, bool closed)
{
    sr_vec *distinct = sr_alloc(count, sizeof *distinct);
    distinct[0] = points[0];
    control_points line = {distinct, 1, closed};
    for (size_t i = 1; i < count; i++)
        if (distance(points[i], distinct[line.count - 1]) > 0)
            distinct[line.count++] = points[i];
    if (closed && line.count > 1 && distance(distinct[0], distinct[line.count - 1]) == 0)
        line.count--;
    line.closed |= line.count == 1;

    const int spans = sr_max_int((int)line.count - !line.closed, 1);
    const int pieces =
        smooth && line.count > 2 ? sr_min_int(sr_max_int(PIECES_IN_ALL / spans, FEWEST_PIECES), MOST_PIECES) : 1;
    const size_t total = (size_t)spans * (size_t)pieces + 1;
    sr_vec *fine = sr_arena_alloc(arena, total, sizeof *fine);
    for (ptrdiff_t span = 0; span <= spans; span++) {
        fine[span * pieces] = point_of(line, span);
        if (span < spans && pieces > 1)
            divide_span(line, span, pieces, fine + span * pieces);
    }
    free(distinct);
    return measure(arena, fine, total);
}

sr_vec sr_spline_at(const sr_spline *spline, float share, sr_vec *heading)
{
    share = sr_clamp(share, 0, 1);
    size_t piece = 0;
    for (size_t left = spline->count - 1; left > 1; left -= left / 2)
        piece += spline->shares[piece + left / 2] <= share ? left / 2 : 0;
    const float start = spline->shares[piece], span = spline->shares[piece + 1] - start;
    const sr_vec way = sr_sub(spline->points[piece + 1], spline->points[piece]);
    *heading = sr_normalize(way);
    return sr_madd(spline->points[piece], way, span > 0 ? (share - start) / span : 0);
}
