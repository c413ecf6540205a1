#include "sim/shape/moving_picture.h"

static const char *const measures[] = {"auto", "alpha", "brightness", "darkness", NULL};

typedef struct {
    sr_weight_map map;
    sr_scoped file;
    const sr_image *image;
    sr_moving_picture movie;
    int by;
    double threshold;
} image_shape;

static const sr_key keys[] = {
    {"file", SR_RAW, offsetof(image_shape, file), .required = true,
     .help = "an image, a movie or a sequence; its longer side is 2 m, or its own pixels under `camera: pixels`"},
    {"by", SR_CHOICE, offsetof(image_shape, by), .choices = measures, .preset = "auto",
     .help = "what makes a pixel emit more; `auto` is alpha, or brightness if the image is opaque"},
    {"threshold", SR_REAL, offsetof(image_shape, threshold), .preset = "0", .max = 1,
     .help = "pixels that have less of that emit nothing"},
    SR_WEIGHT_MAP_KEYS,
    {"time", SR_NUMBER, offsetof(image_shape, movie.time), SR_AT_BIRTH, .unit = "s",
     .help = "the moment of a movie that a particle is born from; by default the clip's time"},
    {"fps", SR_REAL, offsetof(image_shape, movie.fps), .preset = "30", .min = 0.001, .max = 10000,
     .help = "the frame rate of a sequence"},
    {"colors", SR_RAW, offsetof(image_shape, movie.colors),
     .help = "a movie or an image to take `source` from, where `file` is its matte"},
    {0},
};

static int weigh(const void *settings, int x, int y)
{
    const image_shape *self = settings;
    const uint16_t *pixel = self->image->stored->rgba + ((size_t)y * (size_t)self->image->width + (size_t)x) * 4;
    return sr_pixel_emission(pixel, self->by, self->threshold);
}

/* Many programs save an alpha channel that hides nothing. */
static bool is_opaque(const sr_image *image)
{
    for (size_t i = 0; image->has_alpha && i < (size_t)image->width * (size_t)image->height; i++)
        if (image->rgba[i * 4 + 3] != 65535)
            return false;
    return true;
}

static bool refuse_empty(const image_shape *self, sr_where where, sr_error *error)
{
    return sr_fail(error, SR_BAD_INPUT, where, "the image emits nothing: no pixel has %s %s; see \"by\"",
                   self->threshold > 0 ? "enough" : "any", measures[self->by]);
}

static bool prepare(void *settings, sr_scoped from, sr_where where, sr_error *error)
{
    image_shape *self = settings;
    sr_footage *footage = NULL;
    if (!sr_moving_picture_open(self->file, self->movie.colors.node != NULL, &footage, error))
        return false;
    if (footage)
        return sr_moving_picture_load(&self->movie, footage, &self->map, &self->by, self->threshold, self->file,
                                      error) &&
               (sr_moving_picture_emits(&self->movie) || refuse_empty(self, where, error));
    if (!sr_bind_key(&(sr_key){"file", SR_IMAGE}, (void *)&self->image, self->file, "\"image\"", "", error))
        return false;
    sr_weight_map *map = &self->map;
    if (self->by == SR_BY_AUTO)
        self->by = is_opaque(self->image) ? SR_BY_BRIGHTNESS : SR_BY_ALPHA;
    map->columns = self->image->width;
    map->rows = self->image->height;
    const float pixel = self->image->own_width > 0 ? self->image->own_width / (float)map->columns : 1;
    map->pitch = from.scope->pixels ? pixel : 2 / (float)sr_max_int(map->columns, map->rows);
    return sr_weight_map_build(map, weigh, self, from.scope) || refuse_empty(self, where, error);
}

static void place(const void *settings, const sr_block *block, sr_shape_points *points)
{
    const image_shape *self = settings;
    if (self->movie.footage) {
        sr_moving_picture_place(&self->movie, block, points);
        return;
    }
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
