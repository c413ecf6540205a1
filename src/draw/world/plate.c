#include "draw/world/plate.h"

#include <stdlib.h>

/* As for a frame. */
enum { LONGEST_SIDE = 16384, MOST_PIXELS = 1 << 26 };

/* A named size is rounded to an even width, which is no reason for a bar one pixel wide. */
static int fitted(int side, double scale, int room)
{
    const int pixels = sr_max_int((int)lround(side * scale), 1);
    return abs(room - pixels) <= 2 ? room : pixels;
}

sr_rect sr_plate_rect(const sr_draw_scene *scene, int width, int height)
{
    const double across = (double)scene->width / width, down = (double)scene->height / height;
    const double scale = scene->background_fills ? fmax(across, down) : fmin(across, down);
    width = fitted(width, scale, scene->width);
    height = fitted(height, scale, scene->height);
    const int left = (scene->width - width) / 2, top = (scene->height - height) / 2;
    return (sr_rect){left, top, left + width, top + height};
}

static void set_up(sr_plate *plate, const sr_footage_facts *facts, const sr_draw_scene *scene, int supersample)
{
    const sr_rect rect = sr_plate_rect(scene, facts->width, facts->height);
    const int white = facts->deep ? UINT16_MAX : UINT8_MAX;
    float *light = sr_alloc((size_t)white + 1, sizeof *light);
    *plate = (sr_plate){{rect.x1 - rect.x0, rect.y1 - rect.y0}, rect.x0, rect.y0, supersample, facts->has_alpha, light};
    plate->has_alpha |= facts->numbered; /* its facts are those of its first file */
    plate->picture.linear = facts->linear && scene->linear;
    for (int value = 0; value <= white; value++) {
        const float encoded = (float)value / (float)white;
        light[value] = scene->linear ? sr_srgb_to_linear(encoded) : encoded;
    }
}

bool sr_plate_load(sr_plate *plate, sr_footage *footage, int64_t number, const sr_draw_scene *scene, int supersample,
                   sr_error *error)
{
    if (!plate->light)
        set_up(plate, sr_footage_describe(footage), scene, supersample);
    const int width = plate->picture.width, height = plate->picture.height;
    if (sr_max_int(width, height) > LONGEST_SIDE || (int64_t)width * height > MOST_PIXELS)
        return sr_fail(error, SR_BAD_INPUT, (sr_where){sr_footage_describe(footage)->path},
                       "to fill the frame it would be %dx%d, which is past the limits of a size; crop it first", width,
                       height);
    return sr_footage_read(footage, number, &plate->picture, error);
}

void sr_plate_release(sr_plate *plate)
{
    free(plate->picture.rgba);
    free(plate->light);
}

/* Alpha dims the stored values, as it does in a player. */
SR_INLINE sr_rgba light_at(const sr_plate *plate, size_t pixel, bool deep, bool has_alpha)
{
    const uint32_t white = deep ? UINT16_MAX : UINT8_MAX;
    const void *rgba = plate->picture.rgba;
    if (deep && plate->picture.linear) {
        const float *light = (const float *)rgba + 4 * pixel, most = 65504;
        return (sr_rgba){sr_clamp(light[0], 0, most), sr_clamp(light[1], 0, most), sr_clamp(light[2], 0, most), 0};
    }
    uint32_t value[4] = {0};
    for (size_t c = 0; c < 4; c++)
        value[c] = deep ? ((const uint16_t *)rgba)[4 * pixel + c] : ((const uint8_t *)rgba)[4 * pixel + c];
    for (int c = 0; has_alpha && c < 3; c++)
        value[c] = (value[c] * value[3] + white / 2) / white;
    return (sr_rgba){plate->light[value[0]], plate->light[value[1]], plate->light[value[2]], 0};
}

void sr_plate_draw(const sr_plate *plate, const sr_layer *onto)
{
    const sr_plate own = *plate; /* which the stores below cannot be thought to change */
    const sr_picture *picture = &own.picture;
    const int n = own.supersample;
    const sr_rect whole = {own.left * n, own.top * n, (own.left + picture->width) * n, (own.top + picture->height) * n};
    const sr_rect rect = sr_rect_meet(whole, onto->rect);
    if (rect.x0 > onto->rect.x0 || rect.y0 > onto->rect.y0 || rect.x1 < onto->rect.x1 || rect.y1 < onto->rect.y1)
        sr_layer_fill(onto, (sr_rgba){0});
    for (int y = rect.y0; y < rect.y1 && rect.x0 < rect.x1; y++) {
        sr_rgba *row = sr_layer_at(onto, rect.x0, y);
        const size_t first = (size_t)((y - whole.y0) / n) * (size_t)picture->width;
        const int skipped = rect.x0 - whole.x0, count = rect.x1 - rect.x0;
        if (n == 1 && !picture->deep && !own.has_alpha)
            for (int x = 0; x < count; x++)
                row[x] = light_at(&own, first + (size_t)(skipped + x), false, false);
        else
            for (int x = 0; x < count; x++)
                row[x] = light_at(&own, first + (size_t)((skipped + x) / n), picture->deep, own.has_alpha);
    }
}
