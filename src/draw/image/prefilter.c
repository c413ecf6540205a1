#include "draw/image/prefilter.h"

#include "base/memory.h"

#include <stdlib.h>

/* Writes each row of `from` as a column of `to`. */
static void filter_rows(sr_rgba *to, const sr_layer *from, sr_prefilter_axis along)
{
    const int length = from->rect.x1, rows = from->rect.y1;
    const float box = along.box * (float)length;
    float *weights = sr_alloc((size_t)length + 1, sizeof *weights);
    for (int i = 0; i < along.texels + 2 * along.border; i++, to += rows) {
        const float middle = ((float)(i - along.border) + 0.5f) / (float)along.texels * (float)length;
        const float low = sr_max(middle - box / 2, 0), high = sr_min(middle + box / 2, (float)length);
        const int probes = high > low ? 4 * (int)(high - low) + 4 : 0;
        int first = length, last = -1;
        for (int probe = 0; probe < probes; probe++) {
            const float at =
                sr_clamp(sr_lerp(low, high, ((float)probe + 0.5f) / (float)probes) - 0.5f, 0, (float)length - 1);
            const float share = (along.border ? (high - low) / box : 1) / (float)probes, past = at - sr_floor(at);
            weights[(int)at] += share * (1 - past);
            weights[(int)at + 1] += share * past;
            first = sr_min_int(first, (int)at);
            last = sr_min_int((int)at + 1, length - 1);
        }
        for (int y = 0; y < rows; y++) {
            const sr_rgba *row = sr_layer_at(from, 0, y);
            sr_rgba sum = {0};
            for (int x = first; x <= last; x++)
                sum += row[x] * weights[x];
            to[y] = sum;
        }
        for (int x = first; x <= last; x++)
            weights[x] = 0;
    }
    free(weights);
}

void sr_prefilter(sr_rgba *onto, const sr_layer *source, sr_prefilter_axis x, sr_prefilter_axis y)
{
    const int rows = source->rect.y1, width = x.texels + 2 * x.border;
    const sr_layer halfway = {{0, 0, rows, width}, sr_alloc((size_t)rows * width, sizeof(sr_rgba)), (size_t)rows};
    filter_rows(halfway.pixels, source, x);
    filter_rows(onto, &halfway, y);
    free(halfway.pixels);
}
