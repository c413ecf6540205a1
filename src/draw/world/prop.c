#include "draw/world/prop.h"

#include "draw/world/rock_texture.h"

extern const sr_object_kind sr_object_model, sr_object_plane, sr_object_sphere;

static const char *const patterns[] = {"rock", "grass", NULL};

#define FIELD(name) offsetof(sr_material, name)

static const sr_key material_keys[] = {
    {"color", SR_COLOR, FIELD(color), SR_OVER_TIME, .preset = "white",
     .help = "multiplies the texture, and a model's own colours"},
    {"texture", SR_RAW, FIELD(texture_source), .choices = patterns, .help = "`rock`, `grass`, or an image file"},
    {"tile", SR_REAL, FIELD(tile), .unit = "m", .min = 1e-4, .max = 1e6,
     .help = "the texture repeats at this width. By default an image covers the object once, and the others take 4"},
    {"moss", SR_REAL, FIELD(moss), .preset = "0", .max = 1,
     .help = "grass grows on `rock` where it faces up: 1 covers all but cliffs"},
    {"specular", SR_NUMBER, FIELD(specular), SR_OVER_TIME, .preset = "0", .max = 1000,
     .help = "the brightness of a light's highlight"},
    {"shininess", SR_NUMBER, FIELD(shininess), SR_OVER_TIME, .preset = "40", .min = 1, .max = 1e5,
     .help = "the higher, the smaller the highlight"},
    {"metal", SR_NUMBER, FIELD(metal), SR_OVER_TIME, .preset = "0", .max = 1,
     .help = "how far highlights and reflections take the surface's colour"},
    {"emissive", SR_COLOR, FIELD(emissive), SR_OVER_TIME, .preset = "black",
     .help = "light that it shows whatever falls on it; it lights nothing else"},
    {"intensity", SR_NUMBER, FIELD(intensity), SR_OVER_TIME, .preset = "1", .max = 1e9,
     .help = "multiplies `emissive`; past 1 it feeds the bloom"},
    {"reflect", SR_NUMBER, FIELD(reflect), SR_OVER_TIME, .preset = "0", .max = 1,
     .help = "the share of light that it mirrors face on; more at a glance. The first level plane that has it mirrors "
             "the whole scene, and anything else the sky"},
    {"ripple", SR_NUMBER, FIELD(ripple), SR_OVER_TIME, .preset = "0", .max = 10,
     .help = "waves on a level surface: 0.1 is a calm pond, 1 is choppy"},
    {"two_sided", SR_FLAG, FIELD(two_sided), .preset = "false",
     .help = "draws the backs of its faces too, as planes and flat polygons always do"},
    {0},
};

const sr_key sr_prop_keys[] = {
    {"material", SR_GROUP, offsetof(sr_prop, material), .keys = material_keys, .help = "how its surface looks"},
    {"visible", SR_FLAG, offsetof(sr_prop, visible), .preset = "true",
     .help = "without it, the object is only there to be hit"},
    {"holdout", SR_FLAG, offsetof(sr_prop, holdout), .preset = "false",
     .help = "it hides what is behind it and shows the background, to stand for a thing in footage"},
    {"catch_shadow", SR_FLAG, offsetof(sr_prop, catch_shadow), .preset = "false",
     .help = "a holdout that shows the shadows of suns, and the light of points and fires, that fall on it"},
    {"scenery", SR_FLAG, offsetof(sr_prop, scenery), .preset = "false",
     .help = "it becomes a holdout, and `catch_shadow` applies, only when the background is transparent or given by "
             "--background"},
    {0},
};

/* Looking through all of them would take the square of their number. */
enum { MOST_COMPARED = 256 };

static bool find_texture(sr_prop *prop, bool linear, const sr_props *earlier, sr_error *error)
{
    sr_material *material = &prop->material;
    const sr_scoped from = material->texture_source;
    if (!from.node)
        return true;
    for (int i = 0; patterns[i]; i++)
        if (strcasecmp(from.node->text, patterns[i]) == 0) {
            material->pattern = SR_ROCK + i;
            material->texture = sr_stone_texture();
            return true;
        }
    if (!sr_bind_key(&(sr_key){"texture", SR_IMAGE}, (void *)&material->file, from, "the material", "", error))
        return false;
    /* A model has uvs of its own, and has been stood upright already. */
    const bool own_uvs = prop->object.kind == &sr_object_model,
               flip = prop->y_down && !(own_uvs && material->tile == 0);
    material->clamped = !own_uvs;
    for (size_t i = 0; i < earlier->count; i++) {
        const sr_material *other = &earlier->items[i]->material;
        if (other->file == material->file && other->texture->linear == linear &&
            (other->image != other->file) == flip) {
            material->image = other->image;
            material->texture = other->texture;
            return true;
        }
    }
    material->image = flip ? sr_image_upside_down(from.scope->arena, material->file) : material->file;
    material->texture = sr_surface_texture_make(from.scope->arena, material->image, linear, true);
    return true;
}

static bool can_share(const sr_prop *prop, const sr_prop *other)
{
    return prop->object.mesh ? prop->object.mesh == other->object.mesh
                             : prop->object.kind == &sr_object_sphere && other->object.kind == &sr_object_sphere;
}

bool sr_prop_load(sr_prop *prop, sr_scoped from, bool linear, sr_props *earlier, sr_error *error)
{
    sr_arena *arena = from.scope->arena;
    prop->y_down = from.scope->pixels;
    if (!sr_object_load(&prop->object, sr_prop_keys, from, error) || !find_texture(prop, linear, earlier, error))
        return false;
    prop->stretch = (sr_vec){1, 1, 1};
    if (!prop->visible)
        return true;
    for (size_t i = 0; i < earlier->count && !prop->draw_mesh; i++) {
        const sr_prop *other = earlier->items[i];
        if (!can_share(prop, other) || other->draw_mesh->linear != linear)
            continue;
        prop->draw_mesh = other->draw_mesh;
        if (!prop->object.mesh)
            prop->stretch = sr_scale(other->stretch, prop->object.high.x / other->object.high.x);
    }
    const bool novel = !prop->draw_mesh || prop->material.image;
    if (!prop->draw_mesh)
        prop->draw_mesh = sr_draw_mesh_make(arena, sr_object_mesh(&prop->object, arena), linear);
    if (novel && earlier->count < MOST_COMPARED)
        SR_PUSH(*earlier, prop);
    return true;
}

bool sr_prop_is_plane(const sr_prop *prop)
{
    return prop->object.kind == &sr_object_plane;
}
