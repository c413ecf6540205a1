#include "draw/footage/spill.h"

#include "draw/image/resample.h"

#include <stdlib.h>

/* The light is found in at least so many rows, and drawn this many levels finer. */
enum { FEWEST_ROWS = 16, FINER = 3, SURVEYED_ROWS = 16 };

/* Matter that is no brighter than this, such as smoke by day, casts no light. */
#define DULL 0.6f

static int light_level(sr_grid grid)
{
    int level = 0;
    while (sr_min_int(grid.width, grid.height) >> (level + 1) >= FEWEST_ROWS && level < SR_MAX_ENLARGEMENT)
        level++;
    return level;
}

static int drawn_level(sr_grid grid)
{
    return sr_max_int(light_level(grid) - FINER, 0);
}

bool sr_spill_shot(sr_shot *shot, sr_draw_scene *alone)
{
    if (!(sr_shot_value(shot, &shot->scene->post.spill).x > 0))
        return false;
    *alone = *shot->scene;
    alone->world = NULL;
    alone->has_depth_map = false;
    memset(alone->background, 0, sizeof alone->background);
    const sr_rect small = sr_rect_shrunk(sr_level_rect(shot->grid, 0), drawn_level(shot->grid));
    shot->scene = alone;
    shot->air = NULL;
    shot->secondary = true;
    shot->grid = sr_grid_of(small.x1, small.y1);
    return true;
}

SR_INLINE float luminance(sr_rgba light)
{
    return 0.2126f * light[0] + 0.7152f * light[1] + 0.0722f * light[2];
}

static float usual_luminance(const sr_plate *plate, sr_grid grid)
{
    sr_rgba *row = sr_alloc_aligned((size_t)grid.width * sizeof *row);
    double sum = 0;
    for (int i = 0; i < SURVEYED_ROWS; i++) {
        const int y = (2 * i + 1) * grid.height / (2 * SURVEYED_ROWS);
        sr_plate_draw(plate, &(sr_layer){{0, y, grid.width, y + 1}, row, (size_t)grid.width});
        for (int x = 0; x < grid.width; x++)
            sum += luminance(row[x]);
    }
    free(row);
    return (float)(sum / SURVEYED_ROWS / grid.width);
}

static sr_rgba shining(sr_rgba pixel, float gain)
{
    const sr_rgba light = {sr_clamp(pixel[0] * gain, 0, 1e6f), sr_clamp(pixel[1] * gain, 0, 1e6f),
                           sr_clamp(pixel[2] * gain, 0, 1e6f)};
    const float peak = sr_max(sr_max(light[0], light[1]), light[2]), cover = sr_clamp(pixel[3], 1e-9f, 1);
    return light * sr_clamp((peak / cover - DULL) / (1 - DULL), 0, 1);
}

/* A lamp that stands `away` before a wall. Over the whole wall its shares add up to 1. */
SR_KERNEL(add_lamp, (const sr_layer *wall, float x, float y, float away, const sr_rgba *light),
          (wall, x, y, away, light))
{
    const sr_rgba power = *light * (away / (2 * (float)M_PI));
    for (int row = wall->rect.y0; row < wall->rect.y1; row++)
        for (int column = wall->rect.x0; column < wall->rect.x1; column++) {
            const float across = (float)column + 0.5f - x, down = (float)row + 0.5f - y,
                        square = across * across + down * down + away * away;
            *sr_layer_at(wall, column, row) += power / (square * sqrtf(square));
        }
}

void sr_spill_spread(sr_spill *self, const sr_shot *frame, const sr_plate *plate)
{
    const sr_post *post = &frame->scene->post;
    const sr_layer *seen = &self->seen.layer;
    self->level = light_level(frame->grid);
    self->usual = usual_luminance(plate, frame->grid);
    sr_image_buffer_resize(&self->light, sr_level_rect(frame->grid, self->level));
    sr_layer_fill(&self->light.layer, (sr_rgba){0});
    const int side = 1 << (self->level - drawn_level(frame->grid));
    const float gain = sr_exp2(sr_shot_value(frame, &post->exposure).x),
                amount = sr_shot_value(frame, &post->spill).x / (float)(side * side),
                away = sr_shot_value(frame, &post->spill_reach).x *
                       (float)sr_min_int(frame->grid.width, frame->grid.height) / (float)(1 << self->level);
    /* Each lamp stands at the middle of its cell's light, so that it moves smoothly. */
    for (int top = 0; top < seen->rect.y1; top += side)
        for (int left = 0; left < seen->rect.x1; left += side) {
            sr_rgba sum = {0};
            float x = 0, y = 0;
            for (int row = top; row < sr_min_int(top + side, seen->rect.y1); row++)
                for (int column = left; column < sr_min_int(left + side, seen->rect.x1); column++) {
                    const sr_rgba light = shining(*sr_layer_at(seen, column, row), gain);
                    sum += light;
                    x += sr_rgba_sum(light) * ((float)column + 0.5f);
                    y += sr_rgba_sum(light) * ((float)row + 0.5f);
                }
            const float weight = sr_rgba_sum(sum) * (float)side;
            sum *= amount;
            if (weight > 1e-9f)
                add_lamp(&self->light.layer, x / weight, y / weight, away, &sum);
        }
}

/* The footage's own colours stand for how much each surface reflects, whatever it was lit by: one of the usual
 * luminance takes the light as it is, and a lit window no more than twice that. */
SR_KERNEL(reflect, (const sr_layer *tile, const sr_layer *light, float usual), (tile, light, usual))
{
    for (int y = tile->rect.y0; y < tile->rect.y1; y++) {
        float *restrict row = (float *)sr_layer_at(tile, tile->rect.x0, y);
        const float *falling = (const float *)sr_layer_at(light, tile->rect.x0, y);
        for (ptrdiff_t i = 0; i < tile->rect.x1 - tile->rect.x0; i++) {
            const sr_rgba own = ((sr_rgba *)row)[i];
            ((sr_rgba *)row)[i] += own * ((const sr_rgba *)falling)[i] * (2 / (luminance(own) + usual + 1e-3f));
        }
    }
}

void sr_spill_light(const sr_spill *self, const sr_layer *tile, const sr_layer *spare)
{
    sr_layer_fill(spare, (sr_rgba){0});
    sr_layer_composite(spare, &self->light.layer, self->level, false);
    reflect(tile, spare, self->usual);
}
