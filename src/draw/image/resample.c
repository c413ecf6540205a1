#include "draw/image/resample.h"

#include "draw/image/cubic.h"

#include <string.h>

SR_INLINE void composite_row(sr_rgba *restrict onto, const sr_rgba *restrict from, int count, bool covers)
{
    float *below = (float *)onto;
    const float *above = (const float *)from;
    if (!covers) {
        for (int i = 0; i < count * 4; i++)
            below[i] += above[i];
        return;
    }
    for (int i = 0; i < count; i++)
        for (int channel = 0; channel < 4; channel++)
            below[i * 4 + channel] = below[i * 4 + channel] * (1 - above[i * 4 + 3]) + above[i * 4 + channel];
}

SR_KERNEL(composite_strip,
          (const sr_layer *onto, const sr_layer *from, sr_rect strip, const sr_cubic_filter *cubic, bool covers),
          (onto, from, strip, cubic, covers))
{
    const int level = cubic->level, count = strip.x1 - strip.x0;
    _Alignas(64) sr_rgba rows[4 * (SR_STRIP + SR_MAX_PHASES) + SR_MAX_PHASES], mixed[SR_STRIP];
    sr_rgba *wide[4];
    for (int i = 0; i < 4; i++)
        wide[i] = rows + SR_MAX_PHASES + (ptrdiff_t)i * (SR_STRIP + SR_MAX_PHASES);
    int widened = sr_first_tap(strip.y0, level);
    for (int y = strip.y0; y < strip.y1; y++) {
        sr_rgba *below = sr_layer_at(onto, strip.x0, y);
        const int first = sr_first_tap(y, level);
        for (; widened < first + 4; widened++)
            sr_widen_row(wide[widened & 3], from, widened, strip.x0, strip.x1, cubic);
        const float *weight = cubic->weight[sr_phase_of(y, level)];
        const float w0 = weight[0], w1 = weight[1], w2 = weight[2], w3 = weight[3];
        const float *a = (float *)wide[first & 3], *b = (float *)wide[(first + 1) & 3];
        const float *c = (float *)wide[(first + 2) & 3], *d = (float *)wide[(first + 3) & 3];
        if (covers) {
            for (int i = 0; i < count * 4; i++)
                ((float *)mixed)[i] = (a[i] * w0 + b[i] * w1) + (c[i] * w2 + d[i] * w3);
            composite_row(below, mixed, count, true);
            continue;
        }
        float *sum = (float *)below;
        SR_INDEPENDENT
        for (int i = 0; i < count * 4; i++)
            sum[i] += (a[i] * w0 + b[i] * w1) + (c[i] * w2 + d[i] * w3);
    }
}

SR_KERNEL(composite_unscaled, (const sr_layer *onto, const sr_layer *from, sr_rect shared, bool covers),
          (onto, from, shared, covers))
{
    for (int y = shared.y0; y < shared.y1; y++)
        composite_row(sr_layer_at(onto, shared.x0, y), sr_layer_at(from, shared.x0, y), shared.x1 - shared.x0, covers);
}

void sr_layer_composite(const sr_layer *onto, const sr_layer *from, int level, bool covers)
{
    const sr_rect shared = sr_rect_meet(onto->rect, sr_layer_reach(from->rect, level));
    if (sr_rect_empty(shared))
        return;
    if (level == 0) {
        composite_unscaled(onto, from, shared, covers);
        return;
    }
    sr_cubic_filter cubic;
    sr_cubic_filter_start(&cubic, level);
    for (int x = shared.x0; x < shared.x1; x += SR_STRIP)
        composite_strip(onto, from, (sr_rect){x, shared.y0, sr_min_int(x + SR_STRIP, shared.x1), shared.y1}, &cubic,
                        covers);
}

SR_KERNEL(shrink_strip, (const sr_layer *onto, const sr_layer *from, sr_rect strip, int level),
          (onto, from, strip, level))
{
    const int scale = 1 << level, left = strip.x0 & -scale, count = strip.x1 - strip.x0;
    const sr_rect small = sr_rect_shrunk(strip, level);
    _Alignas(64) sr_rgba sums[SR_STRIP];
    for (int y = small.y0; y < small.y1; y++) {
        memset(sums, 0, (size_t)((small.x1 - small.x0) << level) * sizeof *sums);
        for (int row = sr_max_int(y * scale, strip.y0); row < sr_min_int((y + 1) * scale, strip.y1); row++)
            composite_row(sums + (strip.x0 - left), sr_layer_at(from, strip.x0, row), count, false);
        sr_rgba *out = sr_layer_at(onto, small.x0, y);
        const sr_rgba_pair *next = (const sr_rgba_pair *)sums;
        for (int x = 0; x < small.x1 - small.x0; x++) {
            sr_rgba_pair sum = *next++;
            for (int pair = 1; pair < scale / 2; pair++)
                sum += *next++;
            out[x] += ((sr_rgba){sum[0], sum[1], sum[2], sum[3]} + (sr_rgba){sum[4], sum[5], sum[6], sum[7]}) *
                      (1 / (float)(scale * scale));
        }
    }
}

void sr_layer_shrink(const sr_layer *onto, sr_layer from, int level)
{
    const int scale = 1 << level;
    const sr_rect held = onto->rect, shared = sr_rect_meet(from.rect, (sr_rect){held.x0 * scale, held.y0 * scale,
                                                                                held.x1 * scale, held.y1 * scale});
    if (sr_rect_empty(shared))
        return;
    if (level == 0) {
        composite_unscaled(onto, &from, shared, false);
        return;
    }
    for (int x = shared.x0 & -scale; x < shared.x1; x += SR_STRIP)
        shrink_strip(onto, &from, sr_rect_meet(shared, (sr_rect){x, shared.y0, x + SR_STRIP, shared.y1}), level);
}
