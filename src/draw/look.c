#include "draw/look.h"

const sr_key sr_look_keys[] = {
    {"as", SR_KIND, offsetof(sr_look, as), .kinds = sr_figures, .preset = "glow",
     .help = "the figure drawn for each particle; `sprite` if only a texture is given"},
    {"texture", SR_IMAGE, offsetof(sr_look, image), .help = "the image of a sprite: PNG, JPEG, TIFF and others"},
    {"blend", SR_RAW, offsetof(sr_look, blend_source), .choices = sr_blend_words,
     .help =
         "a word, or two GL factors as in [src_alpha, one]. Figures of light default to `add`, solid ones to `alpha`"},
    {"premultiply", SR_CHOICE, offsetof(sr_look, premultiply), .choices = sr_premultiply_words,
     .help = "what is multiplied by its own alpha before blending: texture and colour, the texture alone, or neither. "
             "The default is `both`, or `none` for a source factor of src_alpha"},
    {"intensity", SR_NUMBER, offsetof(sr_look, intensity), SR_WHEN_DRAWN, .preset = "1", .max = 1e9,
     .help = "multiplies the particle's light; past 1 it rolls toward white and feeds the bloom"},
    {"aspect", SR_REAL, offsetof(sr_look, aspect), .min = 1e-4, .max = 1e4,
     .help = "height over width when `size` is one number; by default that of the texture, or 1"},
    {"pixels", SR_NUMBER, offsetof(sr_look, pixels), SR_WHEN_DRAWN, .unit = "pixels", .preset = "2", .max = 1000,
     .help = "the diameter of a point, in pixels of the scene's own size"},
    {"lit", SR_FLAG, offsetof(sr_look, lit),
     .help = "takes its light from the scene's lights; by default so for puffs, cards and models"},
    {"soft", SR_REAL, offsetof(sr_look, soft), .max = 100,
     .help = "it fades over this share of its size in front of an object; by default 0.5 for glows, puffs and sprites"},
    {"layer", SR_INTEGER, offsetof(sr_look, layer), .preset = "0", .min = -1000, .max = 1000,
     .help = "lower layers are drawn first, across cues too; within one, file order holds"},
    {0},
};

static const sr_texture *find_texture(const sr_look *look, sr_arena *arena, sr_textured_looks *earlier)
{
    const bool covers = look->blend.class != SR_BLEND_ADD;
    for (size_t i = 0; i < earlier->count; i++) {
        const sr_look *other = earlier->items[i];
        if (other->image == look->image && other->linear == look->linear &&
            other->blend.texture_power == look->blend.texture_power && (other->blend.class != SR_BLEND_ADD) == covers)
            return other->texture;
    }
    SR_PUSH(*earlier, look);
    return sr_texture_make(arena, look->image, look->linear, look->blend.texture_power, covers);
}

bool sr_look_prepare(sr_look *look, sr_bound from, bool linear, sr_textured_looks *earlier, sr_error *error)
{
    look->linear = linear;
    look->figure = look->image && !sr_node_get(from.node, "as") ? &sr_figure_sprite : (const sr_figure *)look->as.kind;
    if (look->figure->textured && !look->image)
        return sr_fail(error, SR_BAD_INPUT, look->as.where, "a %s needs \"texture\", the name of an image file",
                       look->figure->kind.name);
    if (!look->figure->textured && look->image)
        return sr_fail(error, SR_BAD_INPUT, look->as.where, "a %s takes no texture; use \"as: sprite\"",
                       look->figure->kind.name);
    if (!sr_blend_read(&look->blend, look->blend_source, look->figure->blend,
                       sr_node_get(from.node, "premultiply") ? look->premultiply : -1, error))
        return false;
    if (look->image) {
        look->texture = find_texture(look, from.scope->arena, earlier);
        look->profile = look->texture->profile;
    } else {
        sr_profile_describe(&look->profile, look->figure->mean, look->figure->variance, look->figure->error_at_8);
    }
    look->sharp_rim = look->texture ? look->texture->hard_edged : look->figure->error_at_8 == 0;
    if (look->aspect == 0)
        look->aspect = look->image ? (double)look->image->height / look->image->width : 1;
    if (!sr_node_get(from.node, "lit"))
        look->lit = look->figure->lit;
    if (!sr_node_get(from.node, "soft"))
        look->soft = look->figure->soft ? 0.5 : 0;
    return !look->figure->prepare || look->figure->prepare(look, from, error);
}
