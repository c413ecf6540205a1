#include "asset/font/ink.h"
#include "sim/shape/weight_map.h"

static const char *const alignments[] = {"left", "center", "right", NULL};

typedef struct {
    sr_weight_map map;
    const char *text;
    sr_items fonts;
    double size, tracking, leading;
    int align;
} text_shape;

static const sr_key keys[] = {
    {"text", SR_TEXT, offsetof(text_shape, text), .required = true, .help = "what to write; it may have several lines"},
    {"font", SR_ITEMS, offsetof(text_shape, fonts),
     .help = "a font file or an installed font's name, or a list to try for each letter; by default a bold sans"},
    {"size", SR_REAL, offsetof(text_shape, size), .unit = "m", .preset = "1", .pixel_preset = "200", .max = 1e9,
     .help = "the font's size, or em; capitals are about 0.7 of it"},
    {"align", SR_CHOICE, offsetof(text_shape, align), .choices = alignments, .preset = "center",
     .help = "how lines sit under one another"},
    {"tracking", SR_REAL, offsetof(text_shape, tracking), .unit = "em", .preset = "0", .min = -1, .max = 10,
     .help = "added space between letters"},
    {"leading", SR_REAL, offsetof(text_shape, leading), .unit = "em", .preset = "1.2", .max = 10,
     .help = "from one baseline to the next"},
    SR_WEIGHT_MAP_KEYS,
    {0},
};

static int weigh(const void *source, int x, int y)
{
    const sr_ink *ink = source;
    return ink->coverage[(size_t)y * (size_t)ink->width + (size_t)x] * 257;
}

static bool list_fonts(const sr_items *fonts, sr_lettering *lettering, sr_arena *arena, sr_error *error)
{
    for (size_t i = 0; i < fonts->count; i++) {
        const sr_node *node = fonts->sources[i].node;
        if (i == SR_MAX_FONT_CHOICES)
            return sr_fail(error, SR_BAD_INPUT, node->where, "\"font\" lists at most %d fonts", SR_MAX_FONT_CHOICES);
        if (!node->text[0])
            return sr_fail(error, SR_BAD_INPUT, node->where, "a font is a file or a name, such as \"serif:bold\"");
        lettering->fonts[lettering->font_count++] =
            (sr_font_choice){node->text, sr_node_path(arena, node), node->where};
    }
    return true;
}

static bool prepare(void *settings, sr_scoped from, sr_where where, sr_error *error)
{
    text_shape *self = settings;
    sr_lettering lettering = {self->text, where, .alignment = (sr_alignment)self->align, .tracking = self->tracking,
                              .leading = self->leading};
    sr_arena *scratch = sr_arena_new();
    sr_ink ink = {0};
    bool ok = list_fonts(&self->fonts, &lettering, scratch, error) &&
              sr_lettering_draw(&lettering, from.scope->store, scratch, &ink, error);
    if (ok) {
        self->map.columns = ink.width;
        self->map.rows = ink.height;
        self->map.pitch = (float)(self->size / ink.em);
        ok = sr_weight_map_build(&self->map, weigh, &ink, from.scope) ||
             sr_fail(error, SR_BAD_INPUT, where, "the text has no letter that can be seen");
    }
    sr_arena_free(&scratch);
    return ok;
}

static void place(const void *settings, const sr_block *block, sr_shape_points *points)
{
    uint32_t pixels[SR_BLOCK];
    sr_weight_map_place(&((const text_shape *)settings)->map, block, points, pixels);
}

const sr_shape_kind sr_shape_text = {
    {"text", "upright letters, centred on the emitter", keys, sizeof(text_shape)}, place, prepare};
