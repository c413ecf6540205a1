#include "draw/image/layer.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Enlarging goes in strips this wide, whose four live rows stay in the first-level cache. */
enum { STRIP = 256, MOST_PHASES = 1 << SR_MAX_ENLARGEMENT };

void sr_image_buffer_resize(sr_image_buffer *buffer, sr_rect rect)
{
    rect = sr_rect_empty(rect) ? (sr_rect){0} : rect;
    const size_t width = (size_t)(rect.x1 - rect.x0), needed = width * (size_t)(rect.y1 - rect.y0);
    if (needed > buffer->capacity) {
        free(buffer->layer.pixels);
        buffer->layer.pixels = NULL;
        buffer->capacity = needed + needed / 4;
        buffer->layer.pixels = sr_alloc_aligned(buffer->capacity * sizeof(sr_rgba));
    }
    buffer->layer.rect = rect;
    buffer->layer.stride = width;
}

sr_rect sr_layer_reach(sr_rect rect, int level)
{
    const int scale = 1 << level, spill = level ? 3 * scale / 2 : 0;
    return (sr_rect){rect.x0 * scale - spill, rect.y0 * scale - spill, rect.x1 * scale + spill,
                     rect.y1 * scale + spill};
}

#define TWICE(pixel) SR_PAIR_OF(pixel, pixel)

typedef struct {
    int level;
    float weight[MOST_PHASES][4];
    sr_rgba_pair weight_pairs[MOST_PHASES / 2][4];
} cubic_filter;

/* Pixel x takes source pixels first_tap(x) to first_tap(x) + 3, with the weights of its phase. */
SR_INLINE int first_tap(int x, int level)
{
    return ((x + (1 << level) / 2) >> level) - 2;
}

SR_INLINE int phase_of(int x, int level)
{
    return (x + (1 << level) / 2) & ((1 << level) - 1);
}

/* All the phases between two source pixels share their taps, and go two pixels at a time. */
SR_INLINE void widen_taps(sr_rgba *restrict wide, const sr_rgba *restrict taps, int groups, int pairs,
                          const cubic_filter *restrict cubic)
{
    sr_rgba_pair a, b = TWICE(taps[0]), c = TWICE(taps[1]), d = TWICE(taps[2]);
    for (int group = 0; group < groups; group++) {
        a = b, b = c, c = d, d = TWICE(taps[group + 3]);
        for (int pair = 0; pair < pairs; pair++, wide += 2) {
            const sr_rgba_pair *weight = cubic->weight_pairs[pair];
            *(sr_rgba_pair *)wide = (a * weight[0] + b * weight[1]) + (c * weight[2] + d * weight[3]);
        }
    }
}

SR_INLINE void widen_row(sr_rgba *wide, const sr_layer *from, int row, int x0, int x1, const cubic_filter *cubic)
{
    const int level = cubic->level, first = first_tap(x0, level), past = first_tap(x1 - 1, level) + 4;
    if (row < from->rect.y0 || row >= from->rect.y1) {
        memset(wide, 0, (size_t)(x1 - x0) * sizeof *wide);
        return;
    }
    sr_rgba padded[STRIP / 2 + 8];
    const sr_rgba *taps = padded;
    if (first >= from->rect.x0 && past <= from->rect.x1)
        taps = sr_layer_at(from, first, row);
    else
        for (int x = first; x < past; x++)
            padded[x - first] = x >= from->rect.x0 && x < from->rect.x1 ? *sr_layer_at(from, x, row) : (sr_rgba){0};
    const int groups = past - first - 3;
    wide -= phase_of(x0, level);
    if (level == 1)
        widen_taps(wide, taps, groups, 1, cubic);
    else if (level == 2)
        widen_taps(wide, taps, groups, 2, cubic);
    else
        widen_taps(wide, taps, groups, 1 << (level - 1), cubic);
}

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

typedef struct {
    cubic_filter cubic;
    bool covers;
    sr_row_taker taker; /* with none, the result replaces what was under it */
} enlarging;

SR_KERNEL(composite_strip, (const sr_layer *onto, const sr_layer *from, sr_rect strip, const enlarging *how),
          (onto, from, strip, how))
{
    const cubic_filter *cubic = &how->cubic;
    const int level = cubic->level, count = strip.x1 - strip.x0;
    /* Widening spills up to one source pixel past either end. */
    _Alignas(64) sr_rgba rows[4 * (STRIP + MOST_PHASES) + MOST_PHASES], mixed[STRIP];
    sr_rgba *wide[4];
    for (int i = 0; i < 4; i++)
        wide[i] = rows + MOST_PHASES + (ptrdiff_t)i * (STRIP + MOST_PHASES);
    int widened = first_tap(strip.y0, level);
    for (int y = strip.y0; y < strip.y1; y++) {
        sr_rgba *below = sr_layer_at(onto, strip.x0, y);
        const int first = first_tap(y, level);
        for (; widened < first + 4; widened++)
            widen_row(wide[widened & 3], from, widened, strip.x0, strip.x1, cubic);
        const float *weight = cubic->weight[phase_of(y, level)];
        const float w0 = weight[0], w1 = weight[1], w2 = weight[2], w3 = weight[3];
        const float *a = (float *)wide[first & 3], *b = (float *)wide[(first + 1) & 3];
        const float *c = (float *)wide[(first + 2) & 3], *d = (float *)wide[(first + 3) & 3];
        if (how->covers) {
            for (int i = 0; i < count * 4; i++)
                ((float *)mixed)[i] = (a[i] * w0 + b[i] * w1) + (c[i] * w2 + d[i] * w3);
            composite_row(below, mixed, count, true);
            continue;
        }
        float *sum = (float *)(how->taker.take ? mixed : below);
        SR_INDEPENDENT
        for (int i = 0; i < count * 4; i++)
            sum[i] = ((float *)below)[i] + ((a[i] * w0 + b[i] * w1) + (c[i] * w2 + d[i] * w3));
        if (how->taker.take)
            how->taker.take(how->taker.context, &(sr_layer){{strip.x0, y, strip.x1, y + 1}, mixed});
    }
}

SR_KERNEL(composite_unscaled, (const sr_layer *onto, const sr_layer *from, sr_rect shared, bool covers),
          (onto, from, shared, covers))
{
    for (int y = shared.y0; y < shared.y1; y++)
        composite_row(sr_layer_at(onto, shared.x0, y), sr_layer_at(from, shared.x0, y), shared.x1 - shared.x0, covers);
}

static void enlarge(const sr_layer *onto, const sr_layer *from, int level, bool covers, sr_row_taker taker)
{
    const sr_rect shared = sr_rect_meet(onto->rect, sr_layer_reach(from->rect, level));
    if (sr_rect_empty(shared))
        return;
    if (level == 0) {
        composite_unscaled(onto, from, shared, covers);
        return;
    }
    enlarging how;
    how.cubic.level = level, how.covers = covers, how.taker = taker;
    for (int phase = 0; phase < 1 << level; phase++) {
        sr_cubic_weights(((float)phase + 0.5f) / (float)(1 << level), how.cubic.weight[phase]);
        for (int part = 0; part < 16; part++)
            how.cubic.weight_pairs[phase / 2][part / 4][phase % 2 * 4 + part % 4] = how.cubic.weight[phase][part / 4];
    }
    for (int x = shared.x0; x < shared.x1; x += STRIP)
        composite_strip(onto, from, (sr_rect){x, shared.y0, sr_min_int(x + STRIP, shared.x1), shared.y1}, &how);
}

void sr_layer_composite(const sr_layer *onto, const sr_layer *from, int level, bool covers)
{
    enlarge(onto, from, level, covers, (sr_row_taker){0});
}

void sr_layer_stream(const sr_layer *under, const sr_layer *from, int level, sr_row_taker to)
{
    enlarge(under, from, level, false, to);
}

SR_KERNEL(shrink_strip, (const sr_layer *onto, const sr_layer *from, sr_rect strip, int level),
          (onto, from, strip, level))
{
    const int scale = 1 << level, left = strip.x0 & -scale, count = strip.x1 - strip.x0;
    const sr_rect small = sr_rect_shrunk(strip, level);
    _Alignas(64) sr_rgba sums[STRIP];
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
    for (int x = shared.x0 & -scale; x < shared.x1; x += STRIP)
        shrink_strip(onto, &from, sr_rect_meet(shared, (sr_rect){x, shared.y0, x + STRIP, shared.y1}), level);
}

void sr_layer_copy(const sr_layer *onto, const sr_layer *from)
{
    const sr_rect shared = sr_rect_meet(onto->rect, from->rect);
    for (int y = shared.y0; y < shared.y1 && shared.x0 < shared.x1; y++)
        memcpy(sr_layer_at(onto, shared.x0, y), sr_layer_at(from, shared.x0, y),
               (size_t)(shared.x1 - shared.x0) * sizeof(sr_rgba));
}

void sr_layer_fill(const sr_layer *layer, sr_rgba color)
{
    const sr_rect rect = layer->rect;
    for (int x = rect.x0; x < rect.x1; x++)
        *sr_layer_at(layer, x, rect.y0) = color;
    for (int y = rect.y0 + 1; y < rect.y1; y++)
        memcpy(sr_layer_at(layer, rect.x0, y), layer->pixels, (size_t)(rect.x1 - rect.x0) * sizeof color);
}
