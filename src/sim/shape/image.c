#include "sim/shape/stencil.h"

enum { AUTO, ALPHA, BRIGHTNESS, DARKNESS };
static const char *const measures[] = {"auto", "alpha", "brightness", "darkness", NULL};

typedef struct {
    sr_stencil stencil;
    const sr_image *image;
    int by;
    double threshold;
} picture;

static const sr_key keys[] = {
    {"file", SR_IMAGE, offsetof(picture, image), .required = true,
     .help = "the image; its longer side is 2 m, or its own pixels under `camera: pixels`"},
    {"by", SR_CHOICE, offsetof(picture, by), .choices = measures, .preset = "auto",
     .help = "what makes a pixel emit more; `auto` is alpha, or brightness if the image is opaque"},
    {"threshold", SR_REAL, offsetof(picture, threshold), .preset = "0", .max = 1,
     .help = "pixels that have less of that emit nothing"},
    SR_STENCIL_KEYS,
    {0},
};

static int weigh(const void *settings, int x, int y)
{
    const picture *self = settings;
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
    picture *self = settings;
    sr_stencil *stencil = &self->stencil;
    if (self->by == AUTO)
        self->by = is_opaque(self->image) ? BRIGHTNESS : ALPHA;
    stencil->columns = self->image->width;
    stencil->rows = self->image->height;
    stencil->pitch = from.scope->pixels ? 1 : 2 / (float)sr_max_int(stencil->columns, stencil->rows);
    return sr_stencil_cut(stencil, weigh, self, from.scope) ||
           sr_fail(error, SR_BAD_INPUT, where, "the image emits nothing: no pixel has %s %s; see \"by\"",
                   self->threshold > 0 ? "enough" : "any", measures[self->by]);
}

static void place(const void *settings, const sr_block *block, sr_places *places)
{
    const picture *self = settings;
    uint32_t pixels[SR_BLOCK];
    sr_stencil_place(&self->stencil, block, places, pixels);
    for (int i = 0; i < block->lanes; i++)
        for (int channel = 0; channel < 4; channel++)
            places->color[channel][i] = (float)self->image->rgba[(size_t)pixels[i] * 4 + channel] / 65535;
}

const sr_shape_kind sr_shape_image = {
    {"image", "an upright picture, whose colours are `source`", keys, sizeof(picture)},
    place,
    prepare,
    .colored = true};
