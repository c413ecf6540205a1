#include "sim/shape/weight_map.h"

enum { AUTO, ALPHA, BRIGHTNESS, DARKNESS };
static const char *const measures[] = {"auto", "alpha", "brightness", "darkness", NULL};

typedef struct {
    sr_weight_map map;
    const sr_image *image;
    int by;
    double threshold;
} image_shape;

static const sr_key keys[] = {
    {"file", SR_IMAGE, offsetof(image_shape, image), .required = true,
     .help = "the image; its longer side is 2 m, or its own pixels under `camera: pixels`"},
    {"by", SR_CHOICE, offsetof(image_shape, by), .choices = measures, .preset = "auto",
     .help = "what makes a pixel emit more; `auto` is alpha, or brightness if the image is opaque"},
    {"threshold", SR_REAL, offsetof(image_shape, threshold), .preset = "0", .max = 1,
     .help = "pixels that have less of that emit nothing"},
    SR_WEIGHT_MAP_KEYS,
    {0},
};

static int weigh(const void *settings, int x, int y)
{
    const image_shape *self = settings;
    const uint16_t *pixel = self->image->stored->rgba + ((size_t)y * (size_t)self->image->width + (size_t)x) * 4;
    const uint32_t luma = (2126U * pixel[0] + 7152U * pixel[1] + 722U * pixel[2]) / 10000;
    const uint32_t share = self->by == ALPHA ? 65535 : self->by == BRIGHTNESS ? luma : 65535 - luma;
    const int weight = (int)(share * pixel[3] / 65535);
    return weight < self->threshold * 65535 ? 0 : weight;
}

/* Many programs save an alpha channel that hides nothing. */
static bool is_opaque(const sr_image *image)
{
    for (size_t i = 0; image->has_alpha && i < (size_t)image->width * (size_t)image->height; i++)
        if (image->rgba[i * 4 + 3] != 65535)
            return false;
    return true;
}

static bool prepare(void *settings, sr_scoped from, sr_where where, sr_error *error)
{
    image_shape *self = settings;
    sr_weight_map *map = &self->map;
    if (self->by == AUTO)
        self->by = is_opaque(self->image) ? BRIGHTNESS : ALPHA;
    map->columns = self->image->width;
    map->rows = self->image->height;
    const float pixel = self->image->own_width > 0 ? self->image->own_width / (float)map->columns : 1;
    map->pitch = from.scope->pixels ? pixel : 2 / (float)sr_max_int(map->columns, map->rows);
    return sr_weight_map_build(map, weigh, self, from.scope) ||
           sr_fail(error, SR_BAD_INPUT, where, "the image emits nothing: no pixel has %s %s; see \"by\"",
                   self->threshold > 0 ? "enough" : "any", measures[self->by]);
}

static void place(const void *settings, const sr_block *block, sr_shape_points *points)
{
    const image_shape *self = settings;
    uint32_t pixels[SR_BLOCK];
    sr_weight_map_place(&self->map, block, points, pixels);
    for (int i = 0; i < block->lanes; i++)
        for (int channel = 0; channel < 4; channel++)
            points->color[channel][i] = (float)self->image->rgba[(size_t)pixels[i] * 4 + channel] / 65535;
}

const sr_shape_kind sr_shape_image = {
    {"image", "an upright picture, whose colours are `source`", keys, sizeof(image_shape)},
    place,
    prepare,
    .colored = true};
