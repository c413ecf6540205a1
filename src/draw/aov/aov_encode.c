#include "draw/aov/aov_encode.h"

#include "draw/aov/aov_values.h"

#include <stdlib.h>

/* Less coverage than this is rounding noise, and gives way to the value of nothing. */
#define FAINTEST 1e-4f
/* In a picture of whole numbers, black and white are a motion of the frame's height over this. */
#define MOTION_DIVISOR 8.0f

typedef struct {
    sr_aov_encoder *self;
    const sr_shot *shot;
    sr_frame_forms frame;
} encoding_job;

void sr_aov_encoder_release(sr_aov_encoder *self)
{
    free(self->drawn.layer.pixels);
    free(self->emission.items);
}

/* What a pass holds at a pixel, and the same from 0 to 1 for a picture of whole numbers. */
typedef struct {
    sr_vec exact, shown;
} pixel_value;

SR_INLINE pixel_value value_of(const sr_aov_view *seen, sr_aov aov, sr_rgba sum, float per_pixel, float height)
{
    const bool clear = !(sum[3] > FAINTEST);
    const sr_vec mean = sr_scale((sr_vec){sum[0], sum[1], sum[2]}, 1 / sr_max(sum[3], FAINTEST)),
                 half = sr_vec_splat(0.5f), none = sr_vec_splat(0);
    if (aov == SR_AOV_DEPTH)
        return (pixel_value){sr_vec_splat(sr_select(clear, 0, mean.x * seen->usual_depth - seen->view.setback)),
                             sr_vec_splat(sr_select(clear, 0, 1 / (1 + sr_max(mean.x, 0))))};
    if (aov == SR_AOV_MOTION) {
        const float pixels = 2 * seen->farthest_motion * per_pixel;
        const sr_vec way = sr_select_vec(clear, none, (sr_vec){(mean.x - 0.5f) * pixels, (mean.y - 0.5f) * pixels, 0});
        return (pixel_value){way, sr_madd((sr_vec){0.5f, 0.5f, 0}, way, MOTION_DIVISOR / 2 / height)};
    }
    if (aov == SR_AOV_NORMAL) {
        const sr_vec normal = sr_select_vec(clear, (sr_vec){0, 0, 1}, sr_normalize(sr_sub(mean, half)));
        return (pixel_value){normal, sr_madd(half, normal, 0.5f)};
    }
    /* The thinnest smoke is fully lit. */
    const sr_vec light = sr_select_vec(clear, sr_vec_splat(1), sr_vec_max(mean, none));
    return (pixel_value){light, {sr_linear_to_srgb(light.x), sr_linear_to_srgb(light.y), sr_linear_to_srgb(light.z)}};
}

SR_INLINE void encode_values(const encoding_job *work, sr_aov aov, const sr_layer *row)
{
    const sr_aov_view seen = sr_aov_view_of(work->shot);
    const sr_draw_scene *scene = work->shot->scene;
    const size_t first = (size_t)row->rect.y0 * (size_t)scene->width + (size_t)row->rect.x0;
    const int count = row->rect.x1 - row->rect.x0;
    const float per_pixel = 1 / (float)work->shot->settings.supersample, height = (float)scene->height;
    const float *emission = work->self->emission.items, *sums = (const float *)row->pixels;
    _Alignas(64) float exact[4 * SR_TILE_WIDTH], shown[4 * SR_TILE_WIDTH];
    for (ptrdiff_t i = 0; i < count; i++) {
        const sr_rgba sum = {sums[4 * i], sums[4 * i + 1], sums[4 * i + 2], sums[4 * i + 3]};
        const pixel_value value = value_of(&seen, aov, sum, per_pixel, height);
        const float alpha = aov == SR_AOV_NEGATIVE ? emission[first + i] : sr_clamp(sum[3], 0, 1);
        exact[4 * i] = value.exact.x, exact[4 * i + 1] = value.exact.y, exact[4 * i + 2] = value.exact.z;
        shown[4 * i] = value.shown.x, shown[4 * i + 1] = value.shown.y, shown[4 * i + 2] = value.shown.z;
        exact[4 * i + 3] = alpha;
        shown[4 * i + 3] = aov == SR_AOV_NEGATIVE ? sr_linear_to_srgb(alpha) : alpha;
    }
    uint8_t *const *as = work->frame.as;
    if (as[SR_LINEAR_FLOAT])
        memcpy(as[SR_LINEAR_FLOAT] + first * sizeof(sr_rgba), exact, (size_t)count * sizeof(sr_rgba));
    uint8_t *restrict bytes = as[SR_SRGB8];
    uint16_t *restrict words = (uint16_t *)as[SR_SRGB16];
    for (int i = 0; i < (bytes ? 4 * count : 0); i++)
        bytes[4 * first + i] = (uint8_t)(sr_clamp(shown[i], 0, 1) * UINT8_MAX + 0.5f);
    for (int i = 0; i < (words ? 4 * count : 0); i++)
        words[4 * first + i] = (uint16_t)(sr_clamp(shown[i], 0, 1) * UINT16_MAX + 0.5f);
}

SR_INLINE void encode_emission(const encoding_job *work, const sr_layer *row)
{
    const sr_draw_scene *scene = work->shot->scene;
    const float gain = sr_exp2(sr_shot_value(work->shot, &scene->post.exposure).x);
    float *restrict kept = work->self->emission.items + (size_t)row->rect.y0 * (size_t)scene->width + row->rect.x0;
    const int count = row->rect.x1 - row->rect.x0;
    for (int i = 0; i < count; i++) {
        const sr_rgba light = row->pixels[i] *= gain;
        kept[i] = sr_max(sr_max(light[0], light[1]), sr_max(light[2], 0));
    }
    for (int i = 0; i < (scene->linear ? 0 : count); i++)
        kept[i] = sr_srgb_to_linear(sr_min(kept[i], 1));
    sr_post_encode(row, NULL, NULL, (sr_encoding){scene->linear, .dither = scene->post.dither}, work->frame,
                   scene->width);
}

SR_KERNEL(encode_row, (void *context, size_t item, int worker), (context, item, worker))
{
    (void)worker;
    const encoding_job *work = context;
    const sr_aov aov = work->shot->scene->aov;
    const int n = work->shot->settings.supersample, y = (int)item, width = work->shot->scene->width;
    for (int left = 0; left < width; left += SR_TILE_WIDTH) {
        _Alignas(64) sr_rgba pixels[SR_TILE_WIDTH] = {0};
        const int count = sr_min_int(width - left, SR_TILE_WIDTH);
        const sr_layer row = {{left, y, left + count, y + 1}, pixels, SR_TILE_WIDTH};
        for (int part = 0; part < n * n; part++) {
            const sr_rgba *samples = sr_layer_at(&work->self->drawn.layer, left * n + part % n, y * n + part / n);
            for (ptrdiff_t x = 0; x < count; x++)
                pixels[x] += samples[x * n] * (1 / (float)(n * n));
        }
        if (aov == SR_AOV_EMISSION)
            encode_emission(work, &row);
        else if (aov == SR_AOV_DEPTH)
            encode_values(work, SR_AOV_DEPTH, &row);
        else if (aov == SR_AOV_MOTION)
            encode_values(work, SR_AOV_MOTION, &row);
        else if (aov == SR_AOV_NORMAL)
            encode_values(work, SR_AOV_NORMAL, &row);
        else if (aov == SR_AOV_POSITIVE)
            encode_values(work, SR_AOV_POSITIVE, &row);
        else
            encode_values(work, SR_AOV_NEGATIVE, &row);
    }
}

void sr_aov_encode(sr_aov_encoder *self, sr_stack *stack, sr_frame_forms frame, sr_pool *pool)
{
    const sr_shot *shot = &stack->plan->shot;
    sr_image_buffer_resize(&self->drawn, sr_level_rect(shot->grid, 0));
    sr_stack_copy(stack, &self->drawn.layer, pool);
    if (shot->scene->aov == SR_AOV_EMISSION)
        SR_RESERVE(self->emission, (size_t)shot->scene->width * (size_t)shot->scene->height);
    sr_pool_for(pool, (size_t)shot->scene->height, encode_row, &(encoding_job){self, shot, frame});
}
