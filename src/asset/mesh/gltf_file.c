/* glTF's container, buffers and accessors. */
#include "asset/mesh/gltf.h"
#include "base/base64.h"

#include <endian.h>
#include <string.h>
#include <strings.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };
enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, MOST_ELEMENTS = 3 * SR_MAX_TRIANGLES };

#define REFUSE(gltf, ...) sr_error_set(&(gltf)->model->error, SR_BAD_INPUT, SR_NOWHERE, __VA_ARGS__)

/* A model's own lights are never used, so that extension is understood as far as it matters. */
static const char *const extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
};

/* ---- The container ---- */

static uint32_t word_at(const uint8_t *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return le32toh(word);
}

/* Returns the JSON chunk. */
static sr_bytes split_chunks(sr_gltf *gltf, sr_bytes file)
{
    sr_bytes json = {0};
    const size_t stated = word_at(file.data + 8), size = stated < file.size ? stated : file.size;
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= size;) {
        const sr_bytes chunk = {file.data + at + CHUNK_HEADER_BYTES, word_at(file.data + at)};
        if (chunk.size > file.size - at - CHUNK_HEADER_BYTES)
            REFUSE(gltf, "it is cut short");
        else if (!json.data && memcmp(file.data + at + 4, "JSON", 4) == 0)
            json = chunk;
        else if (!gltf->binary_chunk.data && memcmp(file.data + at + 4, "BIN", 4) == 0)
            gltf->binary_chunk = chunk;
        at += CHUNK_HEADER_BYTES + (chunk.size + 3) / 4 * 4;
    }
    if (!json.data)
        REFUSE(gltf, "it has no JSON chunk");
    return json;
}

static void check_extensions(sr_gltf *gltf)
{
    const json_t *required = json_object_get(gltf->root, "extensionsRequired");
    const char *lacking = NULL;
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        for (size_t known = 0; name && known < SR_COUNT(extensions); known++)
            name = strcmp(name, extensions[known]) == 0 ? NULL : name;
        if (name)
            lacking = lacking ? sr_arena_printf(gltf->model->arena, "%.300s and %.80s", lacking, name) : name;
    }
    if (lacking)
        REFUSE(gltf, "it requires %.400s, which sparkreel lacks; export it without", lacking);
}

static void *one_for_each(const sr_gltf *gltf, const char *array, size_t size)
{
    return sr_arena_alloc(gltf->model->arena, json_array_size(json_object_get(gltf->root, array)), size);
}

static void release_json(void *root)
{
    json_decref(root);
}

bool sr_gltf_open(sr_gltf *gltf)
{
    sr_bytes text = gltf->model->bytes;
    if (text.size >= GLB_HEADER_BYTES && memcmp(text.data, "glTF", 4) == 0) {
        if (word_at(text.data + 4) == 1)
            return true;
        text = split_chunks(gltf, text);
    }
    if (!sr_gltf_ok(gltf))
        return false;
    /* Some exporters pad the chunk with NULs. */
    json_error_t fault;
    json_t *root = json_loadb((const char *)text.data, text.size,
                              JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (!root)
        return SR_MODEL_FAIL(gltf->model, "its JSON is damaged at line %d, column %d: %s", fault.line, fault.column,
                             fault.text);
    sr_arena_adopt(gltf->model->arena, root, release_json);
    /* glTF 1 keeps things by name, and need not state its version. */
    if (json_is_object(json_object_get(root, "meshes")))
        return true;
    const char *version = json_string_value(json_object_get(json_object_get(root, "asset"), "version"));
    if (!version || version[0] != '2')
        return SR_MODEL_FAIL(gltf->model, "its asset.version is \"%.20s\", and only glTF 1 and 2 are read",
                             version ? version : "");
    gltf->root = root;
    gltf->buffers = one_for_each(gltf, "buffers", sizeof *gltf->buffers);
    gltf->accessors = one_for_each(gltf, "accessors", sizeof *gltf->accessors);
    gltf->images = one_for_each(gltf, "images", sizeof *gltf->images);
    if (!gltf->for_camera)
        check_extensions(gltf);
    return sr_gltf_ok(gltf);
}

/* ---- Values ---- */

static bool is_size(const json_t *value)
{
    const double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

const json_t *sr_gltf_item(sr_gltf *gltf, const char *array, const json_t *index)
{
    const json_t *item =
        is_size(index) ? json_array_get(json_object_get(gltf->root, array), sr_gltf_index(index)) : NULL;
    if (json_is_object(item) || !index)
        return item;
    if (json_is_number(index))
        REFUSE(gltf, "it refers to %s[%g], which is not there", array, json_number_value(index));
    REFUSE(gltf, "an index into its %s is not a number", array);
    return NULL;
}

size_t sr_gltf_size(sr_gltf *gltf, const json_t *object, const char *key, size_t preset)
{
    const json_t *value = json_object_get(object, key);
    if (value && !is_size(value))
        REFUSE(gltf, "a \"%s\" is not a whole number from 0 to 2^32", key);
    return is_size(value) ? sr_gltf_index(value) : preset;
}

bool sr_gltf_numbers(sr_gltf *gltf, const json_t *object, const char *key, float *numbers, size_t count)
{
    const json_t *value = json_object_get(object, key);
    for (size_t i = 0; value && i < count; i++) {
        const json_t *number = count == 1 ? value : json_array_get(value, i);
        if (!json_is_number(number) || fabs(json_number_value(number)) > 1e30)
            return SR_MODEL_FAIL(gltf->model, "a \"%s\" is not %zu number%s", key, count, count == 1 ? "" : "s");
        numbers[i] = (float)json_number_value(number);
    }
    return value != NULL;
}

/* ---- Buffers ---- */

sr_bytes sr_gltf_data_uri(sr_gltf *gltf, const char *uri)
{
    if (strncasecmp(uri, "data:", strlen("data:")) != 0)
        return (sr_bytes){0};
    const char *comma = strchr(uri, ',');
    return sr_base64_decode(gltf->model->arena, comma ? comma + 1 : "");
}

static sr_bytes buffer_of(sr_gltf *gltf, const json_t *index)
{
    const json_t *buffer = sr_gltf_item(gltf, "buffers", index);
    if (!buffer)
        return (sr_bytes){0};
    sr_bytes *bytes = &gltf->buffers[sr_gltf_index(index)];
    const char *uri = json_string_value(json_object_get(buffer, "uri"));
    if (!bytes->data)
        *bytes = uri ? sr_gltf_data_uri(gltf, uri) : gltf->binary_chunk;
    if (!bytes->data && uri && !(*bytes = sr_model_read_file(gltf->model, uri, false)).data)
        REFUSE(gltf, "its buffer \"%.300s\" is not beside it, or cannot be read", uri);
    return *bytes;
}

sr_bytes sr_gltf_view(sr_gltf *gltf, const json_t *object)
{
    const json_t *index = json_object_get(object, "bufferView"), *view = sr_gltf_item(gltf, "bufferViews", index);
    const sr_bytes buffer = buffer_of(gltf, json_object_get(view, "buffer"));
    const size_t offset = sr_gltf_size(gltf, view, "byteOffset", 0), size = sr_gltf_size(gltf, view, "byteLength", 0);
    if (buffer.data && offset + size <= buffer.size)
        return (sr_bytes){buffer.data + offset, size};
    REFUSE(gltf, "bufferViews[%g] reaches past the end of its buffer, which is damaged or cut short",
           json_number_value(index));
    return (sr_bytes){0};
}

/* ---- Accessors ---- */

static size_t bytes_in(size_t type)
{
    return type == BYTE || type == UNSIGNED_BYTE     ? 1
           : type == SHORT || type == UNSIGNED_SHORT ? 2
           : type == UNSIGNED_INT || type == FLOAT   ? 4
                                                     : 0;
}

static float component_at(const uint8_t *at, size_t type)
{
    switch (type) {
    case BYTE:
        return (int8_t)at[0];
    case UNSIGNED_BYTE:
        return at[0];
    case SHORT:
        return (int16_t)(at[0] | at[1] << 8);
    case UNSIGNED_SHORT:
        return (uint16_t)(at[0] | at[1] << 8);
    default:
        return type == FLOAT ? sr_from_bits(word_at(at)) : (float)word_at(at);
    }
}

float sr_gltf_divisor(sr_gltf *gltf, const json_t *accessor)
{
    static const float divisors[] = {127, 255, 32767, 65535};
    const size_t type = sr_gltf_size(gltf, accessor, "componentType", 0);
    const bool normalised = json_is_true(json_object_get(accessor, "normalized"));
    return normalised && type >= BYTE && type <= UNSIGNED_SHORT ? divisors[type - BYTE] : 1;
}

/* `source` has a "bufferView" and a "byteOffset". Without the first, the numbers are zeros. */
static float *read_elements(sr_gltf *gltf, const json_t *source, size_t type, size_t count, size_t width)
{
    const json_t *view = sr_gltf_item(gltf, "bufferViews", json_object_get(source, "bufferView"));
    const sr_bytes bytes = view ? sr_gltf_view(gltf, source) : (sr_bytes){0};
    const size_t size = bytes_in(type), offset = sr_gltf_size(gltf, source, "byteOffset", 0);
    const size_t stated = sr_gltf_size(gltf, view, "byteStride", 0), stride = stated ? stated : size * width;
    if (count > MOST_ELEMENTS)
        REFUSE(gltf, "an accessor has more than the limit of %d elements", MOST_ELEMENTS);
    else if (!size || !width)
        REFUSE(gltf, "an accessor has an unknown \"type\" or \"componentType\"");
    else if (view && count && offset + (count - 1) * stride + size * width > bytes.size)
        REFUSE(gltf, "an accessor reaches past the end of its buffer view");
    if (!sr_gltf_ok(gltf))
        return NULL;
    float *numbers = sr_arena_alloc(gltf->model->arena, count * width, sizeof *numbers);
    for (size_t i = 0; bytes.data && i < count; i++)
        for (size_t k = 0; k < width; k++)
            numbers[i * width + k] = component_at(bytes.data + offset + i * stride + k * size, type);
    return numbers;
}

static void apply_sparse(sr_gltf *gltf, const json_t *sparse, size_t type, float *numbers, size_t count, size_t width)
{
    const json_t *source = json_object_get(sparse, "indices");
    const size_t changes = sr_gltf_size(gltf, sparse, "count", 0);
    const float *places = read_elements(gltf, source, sr_gltf_size(gltf, source, "componentType", 0), changes, 1);
    const float *values = read_elements(gltf, json_object_get(sparse, "values"), type, changes, width);
    for (size_t i = 0; places && values && i < changes; i++)
        if (places[i] >= 0 && places[i] < (float)count)
            memcpy(numbers + (size_t)places[i] * width, values + i * width, width * sizeof *numbers);
        else
            REFUSE(gltf, "a sparse accessor changes an element that it does not have");
}

static size_t width_of(const json_t *accessor)
{
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    const char *type = json_string_value(json_object_get(accessor, "type"));
    for (size_t width = 0; type && width < SR_COUNT(types); width++)
        if (types[width] && strcmp(type, types[width]) == 0)
            return width;
    return 0;
}

sr_accessor sr_gltf_accessor(sr_gltf *gltf, const json_t *index)
{
    const json_t *accessor = sr_gltf_item(gltf, "accessors", index), *sparse = json_object_get(accessor, "sparse");
    sr_accessor *known = accessor ? &gltf->accessors[sr_gltf_index(index)] : &(sr_accessor){0};
    if (!accessor || known->numbers)
        return *known;
    const size_t type = sr_gltf_size(gltf, accessor, "componentType", 0),
                 count = sr_gltf_size(gltf, accessor, "count", 0), width = width_of(accessor);
    float *numbers = read_elements(gltf, accessor, type, count, width);
    if (!numbers)
        return *known;
    if (sparse)
        apply_sparse(gltf, sparse, type, numbers, count, width);
    const float divisor = sr_gltf_divisor(gltf, accessor);
    for (size_t i = 0; divisor != 1 && i < count * width; i++)
        numbers[i] = sr_max(numbers[i] / divisor, -1);
    return *known = (sr_accessor){numbers, count, width};
}
