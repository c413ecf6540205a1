#include "draw/matte/mask.h"

#include <stdlib.h>

enum { BLOCK = 16 };

static int blocks_in(int pixels)
{
    return (pixels + BLOCK - 1) / BLOCK;
}

/* The part of the frame that its picture fills. */
static sr_rect filled_rect(const sr_mask *self)
{
    const sr_plate *plate = &self->plate;
    return sr_rect_meet(
        (sr_rect){plate->left, plate->top, plate->left + plate->picture.width, plate->top + plate->picture.height},
        (sr_rect){0, 0, self->width, self->height});
}

typedef struct {
    sr_mask *mask;
    const sr_matte *matte;
} reading;

SR_INLINE uint32_t measure(uint32_t r, uint32_t g, uint32_t b, uint32_t alpha, bool by_alpha)
{
    const uint32_t luma = (13933 * r + 46871 * g + 4732 * b) >> 16;
    return by_alpha ? alpha : (luma * alpha + SR_MASK_SOLID) >> 16;
}

SR_KERNEL(read_row, (uint16_t *restrict out, const sr_picture *picture, size_t first, int count, const sr_matte *matte),
          (out, picture, first, count, matte))
{
    const bool by_alpha = matte->by == SR_MATTE_ALPHA;
    const uint32_t flip = matte->invert ? SR_MASK_SOLID : 0;
    if (picture->linear) {
        const float *in = (const float *)picture->rgba + 4 * first;
        for (ptrdiff_t x = 0; x < count; x++) {
            const float luma = 0.2126f * in[4 * x] + 0.7152f * in[4 * x + 1] + 0.0722f * in[4 * x + 2];
            out[x] =
                (uint16_t)((uint32_t)(sr_clamp(by_alpha ? in[4 * x + 3] : luma, 0, 1) * SR_MASK_SOLID + 0.5f) ^ flip);
        }
        return;
    }
    if (picture->deep) {
        const uint16_t *in = (const uint16_t *)picture->rgba + 4 * first;
        for (ptrdiff_t x = 0; x < count; x++)
            out[x] = (uint16_t)(measure(in[4 * x], in[4 * x + 1], in[4 * x + 2], in[4 * x + 3], by_alpha) ^ flip);
        return;
    }
    const uint32_t *in = (const uint32_t *)picture->rgba + first;
    for (int x = 0; x < count; x++)
        out[x] = (uint16_t)(measure((in[x] & 255) * 257, (in[x] >> 8 & 255) * 257, (in[x] >> 16 & 255) * 257,
                                    (in[x] >> 24) * 257, by_alpha) ^
                            flip);
}

static void read_band(void *context, size_t band, int worker)
{
    (void)worker;
    const reading *work = context;
    const sr_mask *self = work->mask;
    const sr_plate *plate = &self->plate;
    const sr_rect rect =
        sr_rect_meet(filled_rect(self), (sr_rect){0, (int)band * BLOCK, self->width, ((int)band + 1) * BLOCK});
    for (int y = rect.y0; y < rect.y1; y++)
        read_row(self->values + (size_t)y * self->width + rect.x0, &plate->picture,
                 (size_t)(y - plate->top) * (size_t)plate->picture.width + (size_t)(rect.x0 - plate->left),
                 rect.x1 - rect.x0, work->matte);
}

/* A box filter along `length` values that are `step` apart, for `count` neighbouring lines at once. Ends repeat. */
SR_INLINE void blur_lines(uint16_t *restrict out, const uint16_t *restrict in, int length, ptrdiff_t step, int count,
                          int radius, int32_t *restrict sums)
{
    const float share = 1 / (float)(2 * radius + 1);
    for (int i = 0; i < count; i++)
        sums[i] = 0;
    for (int at = -radius - 1; at < radius; at++)
        for (int i = 0; i < count; i++)
            sums[i] += in[sr_min_int(sr_max_int(at, 0), length - 1) * step + i];
    for (int at = 0; at < length; at++) {
        const uint16_t *entering = in + sr_min_int(at + radius, length - 1) * step,
                       *leaving = in + sr_max_int(at - radius - 1, 0) * step;
        for (int i = 0; i < count; i++) {
            sums[i] += entering[i] - leaving[i];
            out[at * step + i] = (uint16_t)(int32_t)((float)sums[i] * share + 0.5f);
        }
    }
}

/* Two boxes each way make a smooth ramp. */
SR_KERNEL(feather, (const sr_mask *self, int radius), (self, radius))
{
    const sr_rect rect = filled_rect(self);
    const int width = rect.x1 - rect.x0, height = rect.y1 - rect.y0;
    uint16_t *values = self->values + (size_t)rect.y0 * self->width + rect.x0,
             *spare = sr_alloc_aligned((size_t)self->width * (size_t)height * sizeof *spare);
    int32_t *sums = sr_alloc((size_t)width, sizeof *sums);
    blur_lines(spare, values, height, self->width, width, radius, sums);
    blur_lines(values, spare, height, self->width, width, radius, sums);
    for (int y = 0; y < height; y++) {
        uint16_t *row = values + (size_t)y * self->width;
        int32_t sum = 0;
        if (memcmp(row, row + 1, (size_t)(width - 1) * sizeof *row) == 0)
            continue;
        blur_lines(spare, row, width, 1, 1, radius, &sum);
        blur_lines(row, spare, width, 1, 1, radius, &sum);
    }
    free(sums);
    free(spare);
}

SR_KERNEL(find_ranges, (const sr_mask *self, int band), (self, band))
{
    const int past = sr_min_int((band + 1) * BLOCK, self->height), columns = blocks_in(self->width);
    for (int column = 0; column < columns; column++) {
        const int count = sr_min_int(BLOCK, self->width - column * BLOCK);
        uint16_t least[BLOCK], most[BLOCK] = {0};
        memset(least, 0xff, sizeof least);
        for (int y = band * BLOCK; y < past; y++) {
            const uint16_t *row = self->values + (size_t)y * self->width + (size_t)column * BLOCK;
            for (int x = 0; x < count; x++) {
                least[x] = row[x] < least[x] ? row[x] : least[x];
                most[x] = row[x] > most[x] ? row[x] : most[x];
            }
        }
        sr_mask_range range = {SR_MASK_SOLID, 0};
        for (int x = 0; x < BLOCK; x++) {
            range.least = least[x] < range.least ? least[x] : range.least;
            range.most = most[x] > range.most ? most[x] : range.most;
        }
        self->blocks[band * columns + column] = range;
    }
}

static void survey_band(void *context, size_t band, int worker)
{
    (void)worker;
    find_ranges(context, (int)band);
}

static void survey(sr_mask *self, sr_pool *pool)
{
    const int columns = blocks_in(self->width), rows = blocks_in(self->height), n = self->supersample;
    sr_pool_for(pool, (size_t)rows, survey_band, self);
    sr_rect found = {0};
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++)
            if (self->blocks[y * columns + x].most)
                found = sr_rect_join(found, (sr_rect){x * BLOCK, y * BLOCK, (x + 1) * BLOCK, (y + 1) * BLOCK});
    found = sr_rect_meet(found, (sr_rect){0, 0, self->width, self->height});
    self->bounds = (sr_rect){found.x0 * n, found.y0 * n, found.x1 * n, found.y1 * n};
}

static bool load_mask(sr_mask *self, const sr_matte *matte, int64_t number, const sr_draw_scene *scene, int supersample,
                      sr_pool *pool, sr_error *error)
{
    if (self->values && self->plate.picture.number == number)
        return true;
    /* An EXR's numbers are shares already, and must not be encoded. */
    sr_draw_scene as_stored = *scene;
    as_stored.linear = true;
    if (!sr_plate_load(&self->plate, matte->footage, number, &as_stored, supersample, error))
        return false;
    if (!self->values) {
        *self = (sr_mask){self->plate, scene->width, scene->height, supersample};
        self->values = sr_alloc((size_t)self->width * (size_t)self->height, sizeof *self->values);
        self->blocks = sr_alloc((size_t)blocks_in(self->width) * (size_t)blocks_in(self->height), sizeof *self->blocks);
    }
    sr_pool_for(pool, (size_t)blocks_in(self->height), read_band, &(reading){self, matte});
    const double scale = (double)self->plate.picture.width / sr_footage_describe(matte->footage)->width;
    const int radius = (int)fmin(round(matte->feather * scale / 4), 4096);
    if (radius)
        feather(self, radius);
    survey(self, pool);
    return true;
}

SR_KERNEL(add_depth_map, (float *restrict depth, const sr_mask *mask, sr_vec ends, bool disparity),
          (depth, mask, ends, disparity))
{
    const sr_rect rect = filled_rect(mask);
    const float white = disparity ? 1 / sr_max(ends.x, 1e-9f) : ends.x,
                black = disparity ? 1 / sr_max(ends.y, 1e-9f) : ends.y;
    for (int y = rect.y0; y < rect.y1; y++)
        for (size_t i = (size_t)y * mask->width + rect.x0, past = i + (size_t)(rect.x1 - rect.x0); i < past; i++) {
            const float own = sr_lerp(black, white, (float)mask->values[i] * (1.0f / SR_MASK_SOLID));
            depth[i] = sr_min(depth[i], disparity ? 1 / own : own);
        }
}

static void add_cut(sr_masks *self, const sr_mask *mask)
{
    int at = self->cut_count++;
    for (; at > 0 && self->cuts[at - 1]->distance < mask->distance; at--)
        self->cuts[at] = self->cuts[at - 1];
    self->cuts[at] = mask;
}

bool sr_masks_load(sr_masks *self, const sr_draw_scene *scene, const int64_t *numbers, double clip_seconds,
                   int supersample, sr_pool *pool, sr_error *error)
{
    const size_t pixels = (size_t)scene->width * (size_t)scene->height;
    const sr_instant now = sr_camera_instant(&scene->camera, clip_seconds);
    self->cut_count = 0;
    self->width = scene->width;
    self->supersample = supersample;
    if (scene->has_depth_map && !self->depth)
        self->depth = sr_alloc_aligned(pixels * sizeof(float));
    for (size_t i = 0; self->depth && i < pixels; i++)
        self->depth[i] = INFINITY;
    for (size_t i = 0; i < scene->matte_count; i++) {
        const sr_matte *matte = &scene->mattes[i];
        sr_mask *mask = &self->all[i];
        if (!load_mask(mask, matte, numbers[i], scene, supersample, pool, error))
            return false;
        mask->distance = matte->distance.width ? sr_eval_at(&matte->distance, now).x : -INFINITY;
        if (matte->depth.width && self->depth)
            add_depth_map(self->depth, mask, sr_eval_at(&matte->depth, now), matte->disparity);
        else if (!sr_rect_empty(mask->bounds))
            add_cut(self, mask);
    }
    return true;
}

void sr_masks_release(sr_masks *self)
{
    for (sr_mask *mask = self->all; mask < self->all + SR_MAX_MATTES; mask++) {
        sr_plate_release(&mask->plate);
        free(mask->values);
        free(mask->blocks);
    }
    free(self->depth);
}

sr_mask_range sr_mask_range_in(const sr_mask *self, sr_rect rect)
{
    const int n = self->supersample, side = BLOCK * n, columns = blocks_in(self->width);
    sr_mask_range range = {SR_MASK_SOLID, 0};
    rect = sr_rect_meet(rect, (sr_rect){0, 0, self->width * n, self->height * n});
    for (int y = rect.y0 / side; !sr_rect_empty(rect) && y <= (rect.y1 - 1) / side; y++)
        for (int x = rect.x0 / side; x <= (rect.x1 - 1) / side; x++) {
            const sr_mask_range own = self->blocks[y * columns + x];
            range = (sr_mask_range){own.least < range.least ? own.least : range.least,
                                    own.most > range.most ? own.most : range.most};
        }
    return range;
}

float sr_masks_visibility(const sr_masks *self, int x, int y, float depth)
{
    const size_t at = (size_t)(y / self->supersample) * (size_t)self->width + (size_t)(x / self->supersample);
    float shown = self->depth && depth > self->depth[at] ? 0 : 1;
    for (int i = 0; i < self->cut_count; i++)
        if (depth > self->cuts[i]->distance)
            shown *= 1 - (float)self->cuts[i]->values[at] / SR_MASK_SOLID;
    return shown;
}

bool sr_shot_shows(const sr_shot *shot, sr_rect rect)
{
    const sr_masks *masks = sr_shot_masks(shot);
    for (int i = masks ? masks->cut_count : 0; i-- > 0;) {
        const sr_mask_range range = sr_mask_range_in(masks->cuts[i], rect);
        if (masks->cuts[i] == shot->front_of)
            return range.most > 0;
        if (range.least == SR_MASK_SOLID)
            return false;
    }
    return true;
}
