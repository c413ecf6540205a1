#include "draw/bloom.h"

#include "base/memory.h"

#include <stdlib.h>

/* The tightest halo is one blur of a picture with this many rows; each of the others is twice as wide as the last. */
enum { TIGHTEST_ROWS = 270, OCTAVES = 6, ROWS_A_JOB = 32, MARGIN = SR_LAYER_MARGIN };

static int shrunk(int size, int level)
{
    return ((size - 1) >> level) + 1;
}

void sr_bloom_start(sr_bloom *bloom, int width, int height)
{
    *bloom = (sr_bloom){.octave = sr_log2((float)sr_min_int(width, height) / TIGHTEST_ROWS)};
    bloom->first_level = sr_max_int((int)(bloom->octave + 0.01f), 0);
    bloom->last_level = sr_max_int((int)sr_floor(bloom->octave + OCTAVES - 0.01f), bloom->first_level);
    for (int level = bloom->first_level; level <= bloom->last_level; level++) {
        const sr_rect rect = {-MARGIN, -MARGIN, shrunk(width, level) + MARGIN, shrunk(height, level) + MARGIN};
        sr_sheet_cover(&bloom->sharp[level], rect);
        sr_sheet_cover(&bloom->halo[level], rect);
        sr_layer_fill(&bloom->sharp[level].layer, (sr_rgba){0});
    }
}

void sr_bloom_release(sr_bloom *bloom)
{
    for (int level = 0; level < SR_BLOOM_LEVELS; level++) {
        free(bloom->sharp[level].layer.pixels);
        free(bloom->halo[level].layer.pixels);
    }
}

SR_KERNEL(shrink_tile, (const sr_layer *small, const sr_layer *tile, int level, const float *background),
          (small, tile, level, background))
{
    const sr_rect rect = tile->rect;
    const int scale = 1 << level, width = rect.x1 - rect.x0;
    const sr_rgba behind = {background[0], background[1], background[2], 0};
    for (int y = rect.y0; y < rect.y1; y += scale) {
        _Alignas(64) sr_rgba sums[256] = {0};
        const int rows = sr_min_int(scale, rect.y1 - y);
        for (int row = 0; row < rows; row++) {
            const float *from = (const float *)sr_layer_at(tile, rect.x0, y + row);
            for (int i = 0; i < width * 4; i++)
                ((float *)sums)[i] += from[i];
        }
        sr_rgba *out = sr_layer_at(small, rect.x0 >> level, y >> level);
        for (int x = 0; x < width; x += scale) {
            const int columns = sr_min_int(scale, width - x);
            sr_rgba sum = {0};
            for (int column = 0; column < columns; column++)
                sum += sums[x + column];
            sum = (sum - behind * ((float)(rows * columns) - sum[3])) * (1 / (float)(scale * scale));
            *out++ = (sr_rgba){sr_clamp(sum[0], 0, 1e9f), sr_clamp(sum[1], 0, 1e9f), sr_clamp(sum[2], 0, 1e9f), 0};
        }
    }
}

void sr_bloom_feed(sr_bloom *bloom, const sr_layer *tile, sr_rgba background)
{
    const int level = bloom->first_level;
    const sr_layer *small = &bloom->sharp[level].layer;
    const sr_rect rect = {tile->rect.x0 >> level, tile->rect.y0 >> level, shrunk(tile->rect.x1, level),
                          shrunk(tile->rect.y1, level)};
    if (tile->pixels)
        shrink_tile(small, tile, level, (const float *)&background);
    else
        sr_layer_fill(&(sr_layer){rect, sr_layer_at(small, rect.x0, rect.y0), small->stride}, (sr_rgba){0});
}

/* A separable filter that may also halve the picture. */
typedef struct {
    int step, first, count;
    float taps[5];
} filter;

static const filter halving = {2, -1, 4, {1.0f / 8, 3.0f / 8, 3.0f / 8, 1.0f / 8}};
static const filter blurring = {1, -2, 5, {1.0f / 16, 4.0f / 16, 6.0f / 16, 4.0f / 16, 1.0f / 16}};

typedef struct {
    const sr_layer *onto, *from, *wider;
    const filter *shape;
    float gain;
} filtering;

enum { ROW_PADDING = 8 };

SR_KERNEL(filter_rows, (const filtering *work, const sr_layer *onto, sr_rgba *restrict row), (work, onto, row))
{
    const sr_layer *from = work->from;
    const filter shape = *work->shape;
    const int width = from->rect.x1 - from->rect.x0, out_width = onto->rect.x1 - onto->rect.x0;
    for (int y = onto->rect.y0; y < onto->rect.y1; y++) {
        float *sums = (float *)(row + ROW_PADDING);
        for (int i = 0; i < width * 4; i++)
            sums[i] = 0;
        for (int tap = 0; tap < shape.count; tap++) {
            const int source_y = y * shape.step + shape.first + tap;
            if (source_y < from->rect.y0 || source_y >= from->rect.y1)
                continue;
            const float *source = (const float *)sr_layer_at(from, from->rect.x0, source_y),
                        weight = shape.taps[tap] * work->gain;
            for (int i = 0; i < width * 4; i++)
                sums[i] += source[i] * weight;
        }
        sr_rgba *out = sr_layer_at(onto, onto->rect.x0, y);
        const sr_rgba *in = row + ROW_PADDING + (onto->rect.x0 * shape.step + shape.first - from->rect.x0);
        for (int x = 0; x < out_width; x++, in += shape.step)
            out[x] = in[0] * shape.taps[0] + in[1] * shape.taps[1] + in[2] * shape.taps[2] + in[3] * shape.taps[3] +
                     in[4] * shape.taps[4];
    }
}

static void filter_job(void *context, size_t job, int worker)
{
    (void)worker;
    const filtering *work = context;
    sr_layer part = *work->onto;
    part.rect.y0 += (int)job * ROWS_A_JOB;
    part.rect.y1 = sr_min_int(part.rect.y0 + ROWS_A_JOB, part.rect.y1);
    part.pixels = sr_layer_at(work->onto, part.rect.x0, part.rect.y0);
    sr_rgba *row = sr_alloc(work->from->stride + 2 * (size_t)ROW_PADDING, sizeof *row);
    filter_rows(work, &part, row);
    free(row);
    if (work->wider)
        sr_layer_lay(&part, work->wider, 1, false);
}

static void run_filter(filtering work, sr_pool *pool)
{
    sr_pool_for(pool, (size_t)(work.onto->rect.y1 - work.onto->rect.y0 + ROWS_A_JOB - 1) / ROWS_A_JOB, filter_job,
                &work);
}

const sr_layer *sr_bloom_spread(sr_bloom *bloom, const sr_layer *veil, float amount, float reach, sr_pool *pool)
{
    /* A halo whose width falls between two levels is shared between them. */
    float weights[SR_BLOOM_LEVELS + 1] = {0}, total = 0, strength = 1;
    for (int i = 0; i < OCTAVES; i++) {
        const float level = sr_clamp(bloom->octave + (float)i, (float)bloom->first_level, (float)bloom->last_level);
        weights[(int)level] += strength * (1 - (level - sr_floor(level)));
        weights[(int)level + 1] += strength * (level - sr_floor(level));
        total += strength;
        strength *= reach;
    }
    sr_layer within = bloom->sharp[bloom->first_level].layer;
    within =
        (sr_layer){{0, 0, within.rect.x1 - MARGIN, within.rect.y1 - MARGIN}, sr_layer_at(&within, 0, 0), within.stride};
    sr_layer_lay(&within, veil, 0, false);
    for (int level = bloom->first_level; level < bloom->last_level; level++)
        run_filter((filtering){&bloom->sharp[level + 1].layer, &bloom->sharp[level].layer, NULL, &halving, 1}, pool);
    for (int level = bloom->last_level; level >= bloom->first_level; level--)
        run_filter((filtering){&bloom->halo[level].layer, &bloom->sharp[level].layer,
                               level < bloom->last_level ? &bloom->halo[level + 1].layer : NULL, &blurring,
                               weights[level] * amount / total},
                   pool);
    sr_layer_lay(&bloom->halo[bloom->first_level].layer, veil, 0, false);
    return &bloom->halo[bloom->first_level].layer;
}
