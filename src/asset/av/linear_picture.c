#include "asset/av/linear_picture.h"

#include "base/kernel.h"
#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

#define LARGEST 1e30f

/* A tent as wide as the larger of the two pixels. A sharper filter would ring around a highlight. */
typedef struct {
    float middle, radius;
    int first, last;
} tent;

static tent tent_at(int index, int from, int to)
{
    const float step = (float)from / (float)to, middle = ((float)index + 0.5f) * step - 0.5f, radius = sr_max(step, 1);
    return (tent){middle, radius, sr_max_int((int)floorf(middle - radius) + 1, 0),
                  sr_min_int((int)ceilf(middle + radius) - 1, from - 1)};
}

/* The weighted mean of some runs of `count` floats that lie end to end. */
SR_INLINE void blend(tent filter, const float *runs, size_t count, float *restrict mean)
{
    float total = 0;
    memset(mean, 0, count * sizeof *mean);
    for (int i = filter.first; i <= filter.last; i++) {
        const float weight = filter.radius - fabsf((float)i - filter.middle);
        total += weight;
        for (size_t k = 0; k < count; k++)
            mean[k] += weight * runs[(size_t)i * count + k];
    }
    for (size_t k = 0; k < count; k++)
        mean[k] /= total;
}

SR_KERNEL(resample_row, (const sr_exr *exr, const sr_picture *picture, int y, float *scratch, float *row),
          (exr, picture, y, scratch, row))
{
    const bool same_width = exr->width == picture->width;
    blend(tent_at(y, exr->height, picture->height), exr->rgba.items, (size_t)exr->width * 4,
          same_width ? row : scratch);
    for (int x = 0; !same_width && x < picture->width; x++)
        blend(tent_at(x, exr->width, picture->width), scratch, 4, row + (size_t)x * 4);
}

static void encode_row(const float *row, size_t values, uint16_t *encoded)
{
    for (size_t i = 0; i < values; i += 4) {
        const float alpha = sr_clamp(row[i + 3], 0, 1);
        for (size_t channel = i; channel < i + 3; channel++) {
            const float light = sr_clamp(alpha > 0 ? row[channel] / alpha : row[channel], 0, 1);
            encoded[channel] = (uint16_t)(sr_linear_to_srgb(light) * UINT16_MAX + 0.5f);
        }
        encoded[i + 3] = (uint16_t)(alpha * UINT16_MAX + 0.5f);
    }
}

void sr_linear_picture_fill(sr_exr *exr, const sr_picture *picture)
{
    float *stored = exr->rgba.items;
    for (size_t i = 0, count = (size_t)exr->width * (size_t)exr->height * 4; i < count; i++)
        stored[i] = isnan(stored[i]) ? 0 : sr_clamp(stored[i], -LARGEST, LARGEST);
    const size_t values = (size_t)picture->width * 4;
    float *row = sr_alloc(values + (size_t)exr->width * 4, sizeof *row);
    for (int y = 0; y < picture->height; y++) {
        resample_row(exr, picture, y, row + values, picture->linear ? (float *)picture->rgba + y * values : row);
        if (!picture->linear)
            encode_row(row, values, (uint16_t *)picture->rgba + y * values);
    }
    free(row);
}
