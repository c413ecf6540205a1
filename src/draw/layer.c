#include "draw/layer.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Enlarging goes in strips this wide, whose four live rows stay in the first-level cache. */
enum { STRIP = 256, MOST_PHASES = 1 << SR_MAX_ENLARGEMENT };

void sr_sheet_cover(sr_sheet *sheet, sr_rect rect)
{
    const size_t width = (size_t)(rect.x1 - rect.x0), needed = width * (size_t)(rect.y1 - rect.y0);
    if (needed > sheet->capacity) {
        free(sheet->layer.pixels);
        sheet->capacity = needed + needed / 4;
        sheet->layer.pixels = sr_alloc_aligned(sheet->capacity * sizeof(sr_rgba));
    }
    sheet->layer.rect = rect;
    sheet->layer.stride = width;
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
} filter;

/* Pixel x takes source pixels first_tap(x) to first_tap(x) + 3, with the weights of its phase. */
SR_INLINE int first_tap(int x, int level)
{
    return ((x + (1 << level) / 2) >> level) - 2;
}

SR_INLINE int phase_of(int x, int level)
{
    return (x + (1 << level) / 2) & ((1 << level) - 1);
}

SR_INLINE void widen_row(sr_rgba *restrict wide, const sr_layer *from, int row, int x0, int x1, const filter *cubic)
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
    /* Two pixels at a time, which share their taps: at level 1 a pair starts on an odd x, and otherwise on an even. */
    const int odd = level == 1 ? ~x0 & 1 : x0 & 1;
    for (int x = x0 - odd; x < x1; x += 2) {
        const sr_rgba *tap = taps + (first_tap(x, level) - first);
        const sr_rgba_pair *weight = cubic->weight_pairs[phase_of(x, level) / 2];
        const sr_rgba_pair both = (TWICE(tap[0]) * weight[0] + TWICE(tap[1]) * weight[1]) +
                                  (TWICE(tap[2]) * weight[2] + TWICE(tap[3]) * weight[3]);
        memcpy(wide + (x - x0), &both, sizeof both);
    }
}

SR_INLINE void lay_row(sr_rgba *restrict onto, const sr_rgba *restrict from, int count, bool covers)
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

SR_KERNEL(lay_strip, (const sr_layer *onto, const sr_layer *from, sr_rect strip, const filter *cubic, bool covers),
          (onto, from, strip, cubic, covers))
{
    const int level = cubic->level, count = strip.x1 - strip.x0;
    /* A pair may spill one pixel past either end. */
    _Alignas(64) sr_rgba rows[4][STRIP + 8], mixed[STRIP];
    sr_rgba *const wide[4] = {rows[0] + 4, rows[1] + 4, rows[2] + 4, rows[3] + 4};
    int widened = first_tap(strip.y0, level);
    for (int y = strip.y0; y < strip.y1; y++) {
        if (level == 0) {
            lay_row(sr_layer_at(onto, strip.x0, y), sr_layer_at(from, strip.x0, y), count, covers);
            continue;
        }
        const int first = first_tap(y, level);
        for (; widened < first + 4; widened++)
            widen_row(wide[widened & 3], from, widened, strip.x0, strip.x1, cubic);
        const float *weight = cubic->weight[phase_of(y, level)];
        const float w0 = weight[0], w1 = weight[1], w2 = weight[2], w3 = weight[3];
        const float *a = (float *)wide[first & 3], *b = (float *)wide[(first + 1) & 3];
        const float *c = (float *)wide[(first + 2) & 3], *d = (float *)wide[(first + 3) & 3];
        if (covers) {
            for (int i = 0; i < count * 4; i++)
                ((float *)mixed)[i] = (a[i] * w0 + b[i] * w1) + (c[i] * w2 + d[i] * w3);
            lay_row(sr_layer_at(onto, strip.x0, y), mixed, count, true);
        } else {
            float *below = (float *)sr_layer_at(onto, strip.x0, y);
            SR_INDEPENDENT
            for (int i = 0; i < count * 4; i++)
                below[i] += (a[i] * w0 + b[i] * w1) + (c[i] * w2 + d[i] * w3);
        }
    }
}

void sr_layer_lay(const sr_layer *onto, const sr_layer *from, int level, bool covers)
{
    const sr_rect shared = sr_rect_meet(onto->rect, sr_layer_reach(from->rect, level));
    if (sr_rect_empty(shared))
        return;
    filter cubic;
    cubic.level = level;
    for (int phase = 0; level && phase < 1 << level; phase++) {
        sr_cubic_weights(((float)phase + 0.5f) / (float)(1 << level), cubic.weight[phase]);
        for (int part = 0; part < 16; part++)
            cubic.weight_pairs[phase / 2][part / 4][phase % 2 * 4 + part % 4] = cubic.weight[phase][part / 4];
    }
    for (int x = shared.x0; x < shared.x1; x += STRIP)
        lay_strip(onto, from, (sr_rect){x, shared.y0, sr_min_int(x + STRIP, shared.x1), shared.y1}, &cubic, covers);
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
