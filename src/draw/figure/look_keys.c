#include "draw/figure/look_keys.h"

#include "draw/image/nearest_mips.h"
#include "scene/key_values.h"

static void describe_texture(sr_key_values *values, const char *path, const sr_key *key, const void *target)
{
    (void)key;
    const sr_look *look = target;
    if (look->texture_source.node)
        sr_key_values_add(values, path,
                          sr_key_values_hash_tree(values, look->texture_source, look->blend.texture_power > 0), NULL,
                          true);
}

static void describe_blend(sr_key_values *values, const char *path, const sr_key *key, const void *target)
{
    (void)key;
    const sr_look *look = target;
    const sr_node *node = look->blend_source.node;
    const char *word = !node ? look->figure->blend : node->kind == SR_SCALAR ? node->text : NULL;
    sr_key_values_add(values, path, sr_fold(sr_fold(1, look->blend.written[0]), look->blend.written[1]), word, node);
}

const sr_key sr_look_keys[] = {
    {"as", SR_KIND, offsetof(sr_look, as), .kinds = sr_figures, .preset = "glow", .presence_counts = true,
     .help = "the figure drawn for each particle; `sprite` if only a texture is given"},
    {"texture", SR_RAW, offsetof(sr_look, texture_source), .describe = describe_texture,
     .help = "the image of a sprite or a card: PNG, JPEG, TIFF and others. Of a list, each particle takes one"},
    {"flipbook", SR_GROUP, offsetof(sr_look, flipbook), .keys = sr_flipbook_keys,
     .help = "plays the texture's grid of frames, or its list of images"},
    {"frame", SR_NUMBER, offsetof(sr_look, frame), SR_WHEN_DRAWN, .help = "which of those pictures shows, from 0"},
    {"facing", SR_VECTOR, offsetof(sr_look, facing), SR_WHEN_DRAWN,
     .help = "the way its front faces, if not the camera: [0, 1, 0] lies on the ground"},
    {"along", SR_VECTOR, offsetof(sr_look, along), SR_WHEN_DRAWN,
     .help = "the way its top points as the camera sees it, such as `velocity`; `angle` adds to this"},
    {"blend", SR_RAW, offsetof(sr_look, blend_source), .choices = sr_blend_words, .describe = describe_blend,
     .help =
         "a word, or two GL factors as in [src_alpha, one]. Figures of light default to `add`, solid ones to `alpha`"},
    {"premultiply", SR_CHOICE, offsetof(sr_look, premultiply), .choices = sr_premultiply_words,
     .help = "what is multiplied by its own alpha before blending: texture and colour, one alone, or neither; `color` "
             "suits an image that was saved premultiplied. "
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
    {"haze", SR_NUMBER, offsetof(sr_look, haze), SR_WHEN_DRAWN, .preset = "0", .min = -10, .max = 10,
     .help = "it bends footage as hot air does, by up to this share of its radius times its alpha; try 0.05"},
    {"layer", SR_INTEGER, offsetof(sr_look, layer), .preset = "0", .min = -1000, .max = 1000,
     .help = "lower layers are drawn first, across cues too; within one, file order holds"},
    {0},
};

static bool covers(const sr_look *look)
{
    return look->blend.class != SR_BLEND_ADD;
}

static bool same_texture(const sr_look *a, const sr_look *b)
{
    return sr_pictures_equal(a->flipbook.pictures, b->flipbook.pictures) && a->linear == b->linear &&
           a->blend.texture_power == b->blend.texture_power && covers(a) == covers(b);
}

/* Leaves the texture NULL if the pictures do not fit in one. */
static void find_texture(sr_look *look, sr_arena *arena, sr_textured_looks *earlier)
{
    sr_flipbook *book = &look->flipbook;
    for (size_t i = 0; i < earlier->count; i++)
        if (same_texture(earlier->items[i], look)) {
            look->texture = earlier->items[i]->texture;
            look->nearest_loss = earlier->items[i]->nearest_loss;
            book->atlas = earlier->items[i]->flipbook.atlas;
            return;
        }
    SR_PUSH(*earlier, look);
    const int power = look->blend.texture_power;
    if (book->pictures.count * book->pictures.columns * book->pictures.rows == 1) {
        look->texture = sr_texture_make(arena, book->pictures.images[0], look->linear, power, covers(look));
        float *loss = sr_arena_alloc(arena, SR_NEAREST_MIPS + 1, sizeof *loss);
        sr_nearest_mips_measure(look->texture, loss);
        look->nearest_loss = loss;
        return;
    }
    book->atlas = sr_atlas_make(arena, book->pictures, look->linear, power, covers(look));
    look->texture = book->atlas ? &book->atlas->texture : NULL;
}

static bool take_texture(sr_look *look, sr_arena *arena, sr_textured_looks *earlier, sr_error *error)
{
    find_texture(look, arena, earlier);
    if (!look->texture)
        return sr_fail(error, SR_BAD_INPUT, look->texture_source.node->where,
                       "the pictures of \"texture\" do not fit in one atlas; use fewer or smaller ones");
    look->profile = look->texture->profile;
    if (look->flipbook.atlas) {
        sr_flipbook_equip(look, sr_look_own_figure(look, arena));
        return true;
    }
    if (look->figure->takes_texture)
        sr_look_own_figure(look, arena)->shader = sr_figure_sprite.shader;
    if (look->aspect == 0)
        look->aspect = (double)look->texture->mips[0].height / look->texture->mips[0].width;
    return true;
}

bool sr_look_prepare(sr_look *look, sr_scoped from, bool linear, sr_textured_looks *earlier, sr_error *error)
{
    look->linear = linear;
    const bool textured = look->texture_source.node;
    look->figure = textured && !sr_node_get(from.node, "as") ? &sr_figure_sprite : (const sr_figure *)look->as.kind;
    look->as.kind = &look->figure->kind;
    if (look->figure->textured && !textured)
        return sr_fail(error, SR_BAD_INPUT, look->as.where, "a %s needs \"texture\", the name of an image file",
                       look->figure->kind.name);
    if (textured && !look->figure->textured && !look->figure->takes_texture)
        return sr_fail(error, SR_BAD_INPUT, look->as.where, "a %s takes no texture; use \"as: sprite\"",
                       look->figure->kind.name);
    if (!sr_node_get(from.node, "premultiply"))
        look->premultiply = -1;
    if (!sr_blend_read(&look->blend, look->blend_source, look->figure->blend, &look->premultiply, error))
        return false;
    if (look->facing.width && look->along.width)
        return sr_fail(error, SR_BAD_INPUT, look->along.where,
                       "\"facing\" and \"along\" both turn the figure; keep one");
    sr_profile_describe(&look->profile, look->figure->mean, look->figure->variance, look->figure->error_at_8);
    if (!sr_flipbook_read(look, from, error) || (textured && !take_texture(look, from.scope->arena, earlier, error)))
        return false;
    look->sharp_rim = look->texture ? look->texture->hard_edged : look->figure->error_at_8 == 0;
    if (look->aspect == 0)
        look->aspect = 1;
    if (!sr_node_get(from.node, "lit"))
        look->lit = look->figure->lit;
    if (!sr_node_get(from.node, "soft"))
        look->soft = look->figure->soft && !look->facing.width ? 0.5 : 0;
    look->picture_count = look->flipbook.atlas ? look->flipbook.atlas->count : look->figure->attribute_count == 0;
    look->radial = look->texture ? look->texture->radial : look->figure->radial;
    return !look->figure->prepare || look->figure->prepare(look, from, error);
}
