/* Catmull-Rom enlargement by a power of two, for kernels that take its rows as they come. */
#pragma once

#include "draw/image/layer.h"

#include <string.h>

/* Enlarging goes in strips this wide, whose four live rows stay in the first-level cache. */
enum { SR_STRIP = 256, SR_MAX_PHASES = 1 << SR_MAX_ENLARGEMENT };

typedef struct {
    int level;
    float weight[SR_MAX_PHASES][4];
    sr_rgba_pair weight_pairs[SR_MAX_PHASES / 2][4];
} sr_cubic_filter;

static inline void sr_cubic_filter_start(sr_cubic_filter *cubic, int level)
{
    cubic->level = level;
    for (int phase = 0; phase < 1 << level; phase++) {
        sr_cubic_weights(((float)phase + 0.5f) / (float)(1 << level), cubic->weight[phase]);
        for (int part = 0; part < 16; part++)
            cubic->weight_pairs[phase / 2][part / 4][phase % 2 * 4 + part % 4] = cubic->weight[phase][part / 4];
    }
}

/* Pixel x takes source pixels sr_first_tap(x) to sr_first_tap(x) + 3, with the weights of its phase. */
SR_INLINE int sr_first_tap(int x, int level)
{
    return ((x + (1 << level) / 2) >> level) - 2;
}

SR_INLINE int sr_phase_of(int x, int level)
{
    return (x + (1 << level) / 2) & ((1 << level) - 1);
}

/* All the phases between two source pixels share their taps, and go two pixels at a time. */
SR_INLINE void sr_widen_taps(sr_rgba *restrict wide, const sr_rgba *restrict taps, int groups, int pairs,
                             const sr_cubic_filter *restrict cubic)
{
    sr_rgba_pair a, b = SR_PAIR_OF(taps[0], taps[0]), c = SR_PAIR_OF(taps[1], taps[1]),
                    d = SR_PAIR_OF(taps[2], taps[2]);
    for (int group = 0; group < groups; group++) {
        a = b, b = c, c = d, d = SR_PAIR_OF(taps[group + 3], taps[group + 3]);
        for (int pair = 0; pair < pairs; pair++, wide += 2) {
            const sr_rgba_pair *weight = cubic->weight_pairs[pair];
            *(sr_rgba_pair *)wide = (a * weight[0] + b * weight[1]) + (c * weight[2] + d * weight[3]);
        }
    }
}

/* Enlarges a row of `from` along its length, for up to a strip. It spills up to one source pixel past either end. */
SR_INLINE void sr_widen_row(sr_rgba *wide, const sr_layer *from, int row, int x0, int x1, const sr_cubic_filter *cubic)
{
    const int level = cubic->level, first = sr_first_tap(x0, level), past = sr_first_tap(x1 - 1, level) + 4;
    if (row < from->rect.y0 || row >= from->rect.y1) {
        memset(wide, 0, (size_t)(x1 - x0) * sizeof *wide);
        return;
    }
    sr_rgba padded[SR_STRIP / 2 + 8];
    const sr_rgba *taps = padded;
    if (first >= from->rect.x0 && past <= from->rect.x1)
        taps = sr_layer_at(from, first, row);
    else
        for (int x = first; x < past; x++)
            padded[x - first] = x >= from->rect.x0 && x < from->rect.x1 ? *sr_layer_at(from, x, row) : (sr_rgba){0};
    const int groups = past - first - 3;
    wide -= sr_phase_of(x0, level);
    if (level == 1)
        sr_widen_taps(wide, taps, groups, 1, cubic);
    else if (level == 2)
        sr_widen_taps(wide, taps, groups, 2, cubic);
    else
        sr_widen_taps(wide, taps, groups, 1 << (level - 1), cubic);
}
