/* glTF's materials, as far as sparkreel's shading can show them. */
#include "asset/mesh/gltf.h"

#include <string.h>

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static uint32_t add_image(sr_gltf *gltf, const json_t *texture)
{
    const json_t *index = json_object_get(texture, "source");
    if (!index)
        index = json_object_get(sr_gltf_extension(texture, "EXT_texture_webp"), "source");
    const json_t *image = sr_gltf_item(gltf, "images", index);
    if (!image)
        return 0;
    uint32_t *number = &gltf->images[sr_gltf_index(index)];
    if (!*number) {
        const char *uri = json_string_value(json_object_get(image, "uri"));
        const sr_bytes embedded = uri ? sr_gltf_data_uri(gltf, uri) : sr_gltf_view(gltf, image);
        *number = sr_model_add_image(gltf->model, uri && !embedded.data ? uri : "", embedded);
    }
    return *number;
}

static void read_transform(sr_gltf *gltf, const json_t *given, sr_texture_map *map)
{
    float offset[2] = {0}, scale[2] = {1, 1}, radians = 0;
    sr_gltf_numbers(gltf, given, "offset", offset, 2);
    sr_gltf_numbers(gltf, given, "scale", scale, 2);
    sr_gltf_numbers(gltf, given, "rotation", &radians, 1);
    const float turns = radians / (2 * SR_PI), sine = radians != 0 ? sr_sin_turns(turns) : 0,
                cosine = radians != 0 ? sr_cos_turns(turns) : 1;
    /* Uvs turn anticlockwise, and v runs down. */
    const float transform[2][3] = {{cosine * scale[0], sine * scale[1], offset[0]},
                                   {-sine * scale[0], cosine * scale[1], offset[1]}};
    memcpy(map->transform, transform, sizeof transform);
}

/* Returns its TEXCOORD set. */
static size_t read_map(sr_gltf *gltf, const json_t *info, sr_imported_part *part, int role)
{
    const json_t *texture = sr_gltf_item(gltf, "textures", json_object_get(info, "index")),
                 *sampler = sr_gltf_item(gltf, "samplers", json_object_get(texture, "sampler")),
                 *transform = sr_gltf_extension(info, "KHR_texture_transform");
    sr_texture_map *map = &part->part.maps[role];
    part->images[role] = add_image(gltf, texture);
    read_transform(gltf, transform, map);
    for (int axis = 0; axis < 2; axis++) {
        const size_t wrap = sr_gltf_size(gltf, sampler, axis ? "wrapT" : "wrapS", 0);
        map->wrap[axis] = wrap == CLAMP_TO_EDGE     ? SR_WRAP_CLAMP
                          : wrap == MIRRORED_REPEAT ? SR_WRAP_MIRROR
                                                    : SR_WRAP_REPEAT;
    }
    map->nearest = sr_gltf_size(gltf, sampler, "magFilter", 0) == NEAREST;
    return sr_gltf_size(gltf, transform, "texCoord", sr_gltf_size(gltf, info, "texCoord", 0));
}

void sr_gltf_read_material(sr_gltf *gltf, const json_t *material, sr_imported_part *part, size_t uv_sets[2])
{
    sr_mesh_part *own = &part->part;
    const json_t *glossy = sr_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness"),
                 *base = glossy ? glossy : json_object_get(material, "pbrMetallicRoughness");
    float strength = 1;
    own->two_sided = json_is_true(json_object_get(material, "doubleSided"));
    own->unlit = sr_gltf_extension(material, "KHR_materials_unlit") != NULL;
    const json_t *lit = own->unlit ? NULL : material;
    uv_sets[0] =
        read_map(gltf, json_object_get(base, glossy ? "diffuseTexture" : "baseColorTexture"), part, SR_COLOR_MAP);
    uv_sets[1] = read_map(gltf, json_object_get(lit, "emissiveTexture"), part, SR_EMISSIVE_MAP);
    sr_gltf_numbers(gltf, base, glossy ? "diffuseFactor" : "baseColorFactor", own->color, 4);
    sr_gltf_numbers(gltf, lit, "emissiveFactor", own->emissive, 3);
    sr_gltf_numbers(gltf, sr_gltf_extension(lit, "KHR_materials_emissive_strength"), "emissiveStrength", &strength, 1);
    for (int k = 0; k < 3; k++) {
        own->color[k] = sr_model_color(own->color[k], true);
        own->emissive[k] = sr_model_color(own->emissive[k] * strength, true);
    }
    own->color[3] = sr_clamp(own->color[3], 0, 1);
    const char *mode = json_string_value(json_object_get(material, "alphaMode"));
    own->blends = mode && strcmp(mode, "BLEND") == 0;
    if (mode && strcmp(mode, "MASK") == 0 && !sr_gltf_numbers(gltf, material, "alphaCutoff", &own->cutoff, 1))
        own->cutoff = 0.5f;
    if (own->blends || own->cutoff > 0)
        sr_part_take_alpha_from_color(part);
}
