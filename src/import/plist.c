/* cocos2d's .plist particle effects, played as cocos2d-x 3 plays them. A key that only cocos2d-objc or Cocos Creator
 * reads was written for them, and is played their way. */
#include "base/number.h"
#include "import/designer.h"
#include "import/format.h"
#include "import/property_list.h"

#include <math.h>
#include <string.h>

enum { ENDLESS = -1, SAME_AS_START = -1, GROUPED = 2 };

static const double STEP = 1 / 60.0;

static const char *text_of(const sr_node *map, const char *key)
{
    const sr_node *node = sr_node_get(map, key);
    return node ? node->text : "";
}

/* A missing key leaves the number and the place as they are. */
static bool read_number(const sr_node *map, const char *key, double *number, sr_where *where, sr_error *error)
{
    const sr_node *node = key ? sr_node_get(map, key) : NULL;
    if (!node)
        return true;
    *where = node->where;
    for (size_t i = 0; i < map->count; i++)
        if (sr_same_name(map->items[i]->key, key) && strcmp(map->items[i]->text, node->text) != 0)
            return sr_fail(error, SR_BAD_INPUT, map->items[i]->where,
                           "%s is given twice with different values; keep one", key);
    if (sr_same_name(node->text, "true") || sr_same_name(node->text, "false")) {
        *number = sr_same_name(node->text, "true");
        return true;
    }
    if (!sr_foreign_number(node->text, number))
        return sr_fail(error, SR_BAD_INPUT, *where, "%s is \"%.40s\"; expected a number such as 12.5", key, node->text);
    return fabs(*number) <= SR_DESIGNER_LARGEST ||
           sr_fail(error, SR_BAD_INPUT, *where, "%s is %.40s, which is beyond the limit of %g", key, node->text,
                   SR_DESIGNER_LARGEST);
}

static bool read_fields(sr_arena *arena, const sr_node *map, sr_designer_effect *effect, sr_error *error)
{
    for (const sr_designer_field *row = sr_designer_fields; row < sr_designer_fields + SR_DESIGNER_FIELDS; row++) {
        sr_varied *value = (sr_varied *)((char *)effect + row->offset);
        const char *suffix = row->suffix ? row->suffix : "";
        const char *variance = row->variance ? sr_arena_printf(arena, "%s%s", row->variance, suffix) : NULL;
        const char *base = row->base ? sr_arena_printf(arena, "%s%s", row->base, suffix) : NULL;
        value->where = map->where;
        if (!read_number(map, variance, &value->variance, &value->where, error) ||
            !read_number(map, base, &value->base, &value->where, error))
            return false;
    }
    return true;
}

static void negate(sr_varied *value)
{
    value->base = -value->base;
}

/* In gravity mode the engine negates each step on both axes, after it has turned the sprite. */
static void flip(sr_designer_effect *effect)
{
    if (effect->mode.base != 0) {
        negate(&effect->angle);
        negate(&effect->orbit);
        return;
    }
    effect->angle.base += 180;
    effect->launch_turn = -180;
    negate(&effect->gravity[0]);
    negate(&effect->gravity[1]);
    negate(&effect->radial);
    negate(&effect->tangential);
}

static bool follow_engine(const sr_node *map, sr_designer_effect *effect, sr_error *error)
{
    double rotation_is_direction = 0, position_type = 0;
    if (!read_number(map, "rotationIsDir", &rotation_is_direction, &(sr_where){0}, error) ||
        !read_number(map, "emissionRate", &effect->rate, &(sr_where){0}, error) ||
        !read_number(map, "positionType", &position_type, &(sr_where){0}, error))
        return false;
    effect->attached = position_type == GROUPED;
    if (*text_of(map, "configName")) {
        effect->radius[0].base = trunc(effect->radius[0].base);
        effect->radius[1].base = trunc(effect->radius[1].base);
        effect->orbit.base = trunc(effect->orbit.base);
    }
    if (effect->duration.base != ENDLESS && effect->duration.base < STEP)
        effect->duration.base = 0; /* one whole step */
    effect->keeps_size = effect->size[1].base == SAME_AS_START;
    effect->keeps_radius = effect->radius[1].base == SAME_AS_START;
    effect->faces_launch = rotation_is_direction != 0 && effect->mode.base == 0;
    negate(&effect->rotation[0]); /* sprites turn clockwise, though launch angles do not */
    negate(&effect->rotation[1]);
    if (effect->y_flipped.base < 0)
        flip(effect);
    return true;
}

static sr_named_texture texture_of(const sr_node *map)
{
    sr_named_texture texture = {
        .name = text_of(map, "textureFileName"), .data = text_of(map, "textureImageData"), .file_first = true};
    texture.field = *texture.data ? "textureImageData" : "textureFileName";
    const sr_node *node = sr_node_get(map, texture.field);
    texture.where = (node ? node : map)->where;
    return texture;
}

static bool is_grey_with_alpha(sr_arena *arena, const sr_node *texture)
{
    enum { COLOR_TYPE_AT = 25, GREY_WITH_ALPHA = 4 };
    sr_bytes image = texture->embedded;
    if (!image.data && !sr_file_read(arena, sr_node_path(arena, texture), SR_MAX_EMBEDDED_BYTES, texture->where, &image,
                                     &(sr_error){0}))
        return false; /* whatever loads it will say why */
    return image.size > COLOR_TYPE_AT && memcmp(image.data, "\x89PNG", 4) == 0 &&
           image.data[COLOR_TYPE_AT] == GREY_WITH_ALPHA;
}

/* The engine premultiplies no such PNG. It then blends 1/771 as 770/771, which comes to the same as `both`. */
static void keep_grey_straight(sr_arena *arena, sr_node *draw)
{
    const sr_node *texture = sr_node_get(draw, "texture");
    if (texture && strcmp(text_of(draw, "premultiply"), "texture") == 0 && is_grey_with_alpha(arena, texture))
        sr_node_put(arena, draw, "premultiply", sr_node_scalar(arena, "none", texture->where));
}

static bool is_effect(const sr_node *map, sr_error *error)
{
    if (sr_node_get(map, "maxParticles"))
        return true;
    return sr_fail(error, SR_BAD_INPUT, map->where,
                   "this property list %s, not a particle effect, which has maxParticles",
                   sr_node_get(map, "frames") ? "is a sprite sheet" : "holds something else");
}

static sr_node *read_plist(sr_arena *arena, sr_bytes bytes, const char *file, const sr_import_options *options,
                           sr_error *error)
{
    const sr_node *map = sr_property_list_read(arena, bytes, file, error);
    if (!map || !is_effect(map, error))
        return NULL;
    sr_designer_effect effect = {
        .blend = {{sr_designer_blend_number("one")}, {sr_designer_blend_number("one_minus_src_alpha")}},
        .texture = texture_of(map),
        .square = true,
        .clamps_colors = true,
    };
    if (!read_fields(arena, map, &effect, error) || !follow_engine(map, &effect, error))
        return NULL;
    sr_node *scene = sr_designer_scene(arena, &effect, map->where, options, error);
    if (scene)
        keep_grey_straight(arena, sr_designer_draw(scene));
    return scene;
}

const sr_import_format sr_format_plist = {sr_property_list_recognised, read_plist};
