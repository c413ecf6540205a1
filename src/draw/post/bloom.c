#include "draw/post/bloom.h"

#include "base/memory.h"
#include "draw/image/resample.h"

#include <stdlib.h>

/* The tightest halo is one blur of a picture with this many rows; each of the others is twice as wide as the last. */
enum { TIGHTEST_ROWS = 270, OCTAVES = 6, TAPS = 5, ROWS_A_JOB = 32, MARGIN = SR_LAYER_MARGIN };

void sr_bloom_start(sr_bloom *bloom, int width, int height)
{
    *bloom = (sr_bloom){.octave = sr_log2((float)sr_min_int(width, height) / TIGHTEST_ROWS)};
    bloom->first_level = sr_max_int((int)(bloom->octave + 0.01f), 0);
    bloom->last_level = sr_max_int((int)sr_floor(bloom->octave + OCTAVES - 0.01f), bloom->first_level);
    for (int level = bloom->first_level; level <= bloom->last_level; level++) {
        const sr_rect rect = sr_rect_grown(sr_rect_shrunk((sr_rect){0, 0, width, height}, level), MARGIN, MARGIN);
        sr_image_buffer_resize(&bloom->sharp[level], rect);
        sr_image_buffer_resize(&bloom->halo[level], rect);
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

typedef int32_t rgba_bits __attribute__((vector_size(sizeof(sr_rgba))));

/* No coverage, and nothing negative or wild, which the blurs would spread over the frame. */
SR_INLINE sr_rgba tamed(sr_rgba light)
{
    const sr_rgba most = {1e9f, 1e9f, 1e9f, 0};
    const rgba_bits low = light < most;
    return (sr_rgba)((((rgba_bits)light & low) | ((rgba_bits)most & ~low)) & (light > 0));
}

void sr_bloom_feed(sr_bloom *bloom, const sr_layer *tile, sr_rgba background)
{
    const int level = bloom->first_level, scale = 1 << level;
    const sr_layer small = sr_layer_part(&bloom->sharp[level].layer, sr_rect_shrunk(tile->rect, level));
    sr_layer_fill(&small, (sr_rgba){0});
    if (!tile->pixels)
        return;
    sr_layer_shrink(&small, *tile, level);
    for (int y = small.rect.y0; y < small.rect.y1; y++)
        for (int x = small.rect.x0; x < small.rect.x1; x++) {
            const int within =
                sr_min_int(tile->rect.x1 - x * scale, scale) * sr_min_int(tile->rect.y1 - y * scale, scale);
            sr_rgba *light = sr_layer_at(&small, x, y);
            *light = tamed(*light - background * ((float)within / (float)(scale * scale) - (*light)[3]));
        }
}

void sr_bloom_feed_small(sr_bloom *bloom, const sr_layer *small, float gain)
{
    const sr_layer onto = sr_layer_part(&bloom->sharp[bloom->first_level].layer, small->rect);
    if (!small->pixels)
        sr_layer_fill(&onto, (sr_rgba){0});
    for (int y = onto.rect.y0; small->pixels && y < onto.rect.y1; y++)
        for (int x = onto.rect.x0; x < onto.rect.x1; x++)
            *sr_layer_at(&onto, x, y) = tamed(*sr_layer_at(small, x, y) * gain);
}

/* A separable filter that may also halve the picture. */
typedef struct {
    int step, first;
    float taps[TAPS];
} filter;

static const filter halving = {2, -1, {1.0f / 8, 3.0f / 8, 3.0f / 8, 1.0f / 8}};
static const filter blurring = {1, -2, {1.0f / 16, 4.0f / 16, 6.0f / 16, 4.0f / 16, 1.0f / 16}};

typedef struct {
    const sr_layer *onto, *from, *wider;
    const filter *shape;
    float gain;
} filtering;

enum { ROW_PADDING = 8 };

SR_INLINE void filter_along(float *restrict out, const float *restrict in, int count, filter shape)
{
    for (int i = 0; i < count; i++)
        out[i] = in[i] * shape.taps[0] + in[i + 4] * shape.taps[1] + in[i + 8] * shape.taps[2] +
                 in[i + 12] * shape.taps[3] + in[i + 16] * shape.taps[4];
}

SR_KERNEL(filter_rows, (const filtering *work, const sr_layer *onto, sr_rgba *restrict row), (work, onto, row))
{
    const sr_layer *from = work->from;
    const filter shape = *work->shape;
    const int width = from->rect.x1 - from->rect.x0, out_width = onto->rect.x1 - onto->rect.x0;
    for (int y = onto->rect.y0; y < onto->rect.y1; y++) {
        float *sums = (float *)(row + ROW_PADDING);
        const float *source[TAPS];
        float weight[TAPS];
        for (int tap = 0; tap < TAPS; tap++) {
            const int wanted = y * shape.step + shape.first + tap,
                      held = sr_min_int(sr_max_int(wanted, from->rect.y0), from->rect.y1 - 1);
            source[tap] = (const float *)sr_layer_at(from, from->rect.x0, held);
            weight[tap] = wanted == held ? shape.taps[tap] * work->gain : 0;
        }
        for (int i = 0; i < width * 4; i++)
            sums[i] = source[0][i] * weight[0] + source[1][i] * weight[1] + source[2][i] * weight[2] +
                      source[3][i] * weight[3] + source[4][i] * weight[4];
        sr_rgba *restrict out = sr_layer_at(onto, onto->rect.x0, y);
        const sr_rgba *in = row + ROW_PADDING + (onto->rect.x0 * shape.step + shape.first - from->rect.x0);
        if (shape.step == 1)
            filter_along((float *)out, (const float *)in, out_width * 4, shape);
        else
            for (int x = 0; x < out_width; x++, in += shape.step)
                filter_along((float *)(out + x), (const float *)in, 4, shape);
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
        sr_layer_composite(&part, work->wider, 1, false);
}

static void run_filter(filtering work, sr_pool *pool)
{
    sr_pool_for(pool, (size_t)(work.onto->rect.y1 - work.onto->rect.y0 + ROWS_A_JOB - 1) / ROWS_A_JOB, filter_job,
                &work);
}

const sr_layer *sr_bloom_spread(sr_bloom *bloom, float amount, float reach, sr_pool *pool)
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
    for (int level = bloom->first_level; level < bloom->last_level; level++)
        run_filter((filtering){&bloom->sharp[level + 1].layer, &bloom->sharp[level].layer, NULL, &halving, 1}, pool);
    for (int level = bloom->last_level; level >= bloom->first_level; level--)
        run_filter((filtering){&bloom->halo[level].layer, &bloom->sharp[level].layer,
                               level < bloom->last_level ? &bloom->halo[level + 1].layer : NULL, &blurring,
                               weights[level] * amount / total},
                   pool);
    return &bloom->halo[bloom->first_level].layer;
}
