/* glTF 2, by its specification. assimp takes integer attributes for floats and poses no skin, so it only unpacks Draco.
 *
 * A failure is recorded in the model's error. Reads that fail give NULL or a default, so callers check only before they
 * use sizes. */
#pragma once

#include "asset/mesh/imported_model.h"

#include <jansson.h>

/* An accessor's numbers. Floats hold every index that the limit on triangles allows. */
typedef struct {
    const float *numbers; /* NULL if there is no such accessor */
    size_t count, width;
} sr_accessor;

/* Start as {model}. */
typedef struct {
    sr_imported_model *model;
    const json_t *root;
    sr_bytes binary_chunk;
    sr_bytes *buffers;      /* by index; each is loaded when first needed */
    sr_accessor *accessors; /* likewise */
    uint32_t *images;       /* likewise: their numbers in the model */
    bool for_camera;        /* extensions of meshes and materials do not matter */
} sr_gltf;

/* Reads the JSON, and refuses required extensions that are not understood. It leaves `root` NULL for glTF 1. */
bool sr_gltf_open(sr_gltf *gltf);

static inline bool sr_gltf_ok(const sr_gltf *gltf)
{
    return gltf->model->error.status == SR_OK;
}

static inline const json_t *sr_gltf_extension(const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name);
}

/* The object that `index` names in a top-level array such as "nodes". NULL, but no failure, if `index` is NULL. */
const json_t *sr_gltf_item(sr_gltf *gltf, const char *array, const json_t *index);
/* Only for an index that sr_gltf_item has accepted. */
static inline size_t sr_gltf_index(const json_t *index)
{
    return (size_t)json_number_value(index);
}

size_t sr_gltf_size(sr_gltf *gltf, const json_t *object, const char *key, size_t preset);
/* One number, or an array of `count`. False, with `numbers` as they were, if the key is not there. */
bool sr_gltf_numbers(sr_gltf *gltf, const json_t *object, const char *key, float *numbers, size_t count);

/* The bytes of a data: URI. Its data is NULL for any other. */
sr_bytes sr_gltf_data_uri(sr_gltf *gltf, const char *uri);
/* Of the buffer view that an object's "bufferView" names. */
sr_bytes sr_gltf_view(sr_gltf *gltf, const json_t *object);
sr_accessor sr_gltf_accessor(sr_gltf *gltf, const json_t *index);
/* What a normalised accessor's integers are divided by; 1 for any other. */
float sr_gltf_divisor(sr_gltf *gltf, const json_t *accessor);

/* Fills in the accessors of a primitive that KHR_draco_mesh_compression holds. */
bool sr_gltf_unpack_draco(sr_gltf *gltf, const json_t *primitive);

/* `material` may be NULL. Gives the TEXCOORD sets of the colour map and the emissive map. */
void sr_gltf_read_material(sr_gltf *gltf, const json_t *material, sr_imported_part *part, size_t uv_sets[2]);

/* A node's "matrix", and the same from its other three keys. */
sr_affine sr_gltf_affine(const float matrix[16]);
sr_affine sr_gltf_compose(const float translation[3], const float rotation[4], const float scale[3]);

/* The default scene's triangles, with morph weights and skins applied. */
void sr_gltf_read_meshes(sr_gltf *gltf);
