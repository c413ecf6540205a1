/* Draco's own interface is C++, so assimp unpacks a glTF that holds the one primitive. It is asked for each attribute
 * as a set of float colours, which it hands over unchanged. */
#include "asset/mesh/gltf.h"
#include "base/base64.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

enum { UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126, MOST_ATTRIBUTES = AI_MAX_NUMBER_OF_COLOR_SETS - 1 };

static const char EXTENSION[] = "KHR_draco_mesh_compression";

typedef struct {
    size_t vertex_count, count;
    const json_t *targets[MOST_ATTRIBUTES]; /* the index of the accessor that each set of colours fills */
    json_t *accessors, *attributes, *packed;
} request;

static bool is_used(const char *semantic)
{
    return semantic[0] != '_' && strcmp(semantic, "TANGENT") != 0 &&
           (strncmp(semantic, "COLOR_", strlen("COLOR_")) != 0 || strcmp(semantic, "COLOR_0") == 0);
}

static void ask_for(sr_gltf *gltf, request *asked, const char *semantic, const json_t *accessor, const json_t *id)
{
    json_object_set_new(asked->attributes, semantic, json_integer((json_int_t)json_array_size(asked->accessors)));
    json_object_set_new(asked->packed, semantic, json_integer((json_int_t)fmin(fabs(json_number_value(id)), 1e9)));
    json_array_append_new(
        asked->accessors,
        json_pack("{si sI ss?}", "componentType", FLOAT, "count", (json_int_t)asked->vertex_count, "type",
                  json_string_value(json_object_get(sr_gltf_item(gltf, "accessors", accessor), "type"))));
}

static json_t *buffer_of(sr_arena *arena, sr_bytes bytes)
{
    return json_pack("{sI ss+}", "byteLength", (json_int_t)bytes.size, "uri", "data:application/octet-stream;base64,",
                     sr_base64_encode(arena, bytes));
}

/* assimp may reorder vertices, and morph targets go by the order, so the first set of colours numbers them. */
static const struct aiScene *run_assimp(const request *asked, sr_bytes packed)
{
    sr_arena *scratch = sr_arena_new();
    float *ranks = sr_arena_alloc(scratch, asked->vertex_count, sizeof *ranks);
    for (size_t i = 0; i < asked->vertex_count; i++)
        ranks[i] = (float)i;
    const sr_bytes numbers = {(const uint8_t *)ranks, asked->vertex_count * sizeof *ranks};
    json_t *document =
        json_pack("{s{ss} s[s] s[s] s[{s[i]}] s[{si}] s[{s[{so si s{s{si so}}}]}] so s[{si sI}{si sI}] s[oo]}", "asset",
                  "version", "2.0", "extensionsUsed", EXTENSION, "extensionsRequired", EXTENSION, "scenes", "nodes", 0,
                  "nodes", "mesh", 0, "meshes", "primitives", "attributes", asked->attributes, "indices", 0,
                  "extensions", EXTENSION, "bufferView", 0, "attributes", asked->packed, "accessors", asked->accessors,
                  "bufferViews", "buffer", 0, "byteLength", (json_int_t)packed.size, "buffer", 1, "byteLength",
                  (json_int_t)numbers.size, "buffers", buffer_of(scratch, packed), buffer_of(scratch, numbers));
    char *text = json_dumps(document, JSON_COMPACT);
    const struct aiScene *scene =
        text ? aiImportFileFromMemory(text, (unsigned)strlen(text), aiProcess_ValidateDataStructure, "gltf") : NULL;
    free(text);
    json_decref(document);
    sr_arena_free(&scratch);
    return scene;
}

static size_t rank_of(const request *asked, const struct aiMesh *mesh, unsigned vertex)
{
    return (size_t)sr_clamp(mesh->mColors[0][vertex].r, 0, (float)asked->vertex_count - 1);
}

static void fill_accessor(sr_gltf *gltf, const request *asked, const struct aiMesh *mesh, size_t set)
{
    const json_t *index = asked->targets[set];
    sr_accessor accessor = sr_gltf_accessor(gltf, index);
    if (accessor.count != asked->vertex_count || accessor.width > 4 || !mesh->mColors[set + 1]) {
        sr_error_set(&gltf->model->error, SR_BAD_INPUT, SR_NOWHERE, "its Draco data does not match its accessors");
        return;
    }
    float *numbers = sr_arena_alloc(gltf->model->arena, accessor.count * accessor.width, sizeof *numbers), most = 0;
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        memcpy(numbers + rank_of(asked, mesh, i) * accessor.width, &mesh->mColors[set + 1][i],
               accessor.width * sizeof *numbers);
    /* Draco has divided integers already if the encoder marked them as normalised, which not all do. */
    for (size_t i = 0; i < accessor.count * accessor.width; i++)
        most = sr_max(most, fabsf(numbers[i]));
    const float divisor = most > 1.5f ? sr_gltf_divisor(gltf, sr_gltf_item(gltf, "accessors", index)) : 1;
    for (size_t i = 0; i < accessor.count * accessor.width; i++)
        numbers[i] /= divisor;
    gltf->accessors[sr_gltf_index(index)].numbers = numbers;
}

static void fill_indices(sr_gltf *gltf, const request *asked, const struct aiMesh *mesh, const json_t *index)
{
    float *corners = sr_arena_alloc(gltf->model->arena, 3 * (size_t)mesh->mNumFaces, sizeof *corners);
    for (size_t i = 0; i < 3 * (size_t)mesh->mNumFaces; i++)
        corners[i] = (float)rank_of(asked, mesh, mesh->mFaces[i / 3].mIndices[i % 3]);
    gltf->accessors[sr_gltf_index(index)] = (sr_accessor){corners, 3 * (size_t)mesh->mNumFaces, 1};
}

bool sr_gltf_unpack_draco(sr_gltf *gltf, const json_t *primitive)
{
    const json_t *draco = sr_gltf_extension(primitive, EXTENSION),
                 *attributes = json_object_get(primitive, "attributes"),
                 *position = json_object_get(attributes, "POSITION"), *indices = json_object_get(primitive, "indices");
    const json_t *corners = sr_gltf_item(gltf, "accessors", indices),
                 *points = sr_gltf_item(gltf, "accessors", position);
    /* A file may hold plain copies too. */
    if (!draco || json_object_get(points, "bufferView"))
        return true;
    request asked = {sr_gltf_accessor(gltf, position).count, .attributes = json_pack("{si}", "COLOR_0", 1),
                     .packed = json_object()};
    /* assimp 5.2 loses 32-bit indices. */
    const int index_type = asked.vertex_count > UINT16_MAX + 1 ? UNSIGNED_INT : UNSIGNED_SHORT;
    asked.accessors = json_pack("[{si sI ss}{si si sI ss}]", "componentType", index_type, "count",
                                (json_int_t)sr_gltf_size(gltf, corners, "count", 0), "type", "SCALAR", "bufferView", 1,
                                "componentType", FLOAT, "count", (json_int_t)asked.vertex_count, "type", "SCALAR");
    json_t *packed = json_object_get(draco, "attributes"), *id = NULL;
    const char *semantic = NULL;
    ask_for(gltf, &asked, "POSITION", position, json_object_get(packed, "POSITION"));
    json_object_foreach(packed, semantic, id)
    {
        const json_t *index = json_object_get(attributes, semantic);
        if (!index || !is_used(semantic))
            continue;
        if (asked.count == MOST_ATTRIBUTES)
            return SR_MODEL_FAIL(gltf->model, "a Draco mesh has more than the limit of %d attributes", MOST_ATTRIBUTES);
        asked.targets[asked.count++] = index;
        ask_for(gltf, &asked, sr_arena_printf(gltf->model->arena, "COLOR_%zu", asked.count), index, id);
    }
    const sr_bytes bytes = sr_gltf_view(gltf, draco);
    if (!sr_gltf_ok(gltf) || !corners)
        return SR_MODEL_FAIL(gltf->model, "a Draco mesh has no indices");
    const struct aiScene *scene = run_assimp(&asked, bytes);
    if (!scene || !scene->mNumMeshes || !scene->mMeshes[0]->mColors[0])
        return SR_MODEL_FAIL(gltf->model, "its %s cannot be unpacked (%.300s); export it without", EXTENSION,
                             aiGetErrorString());
    for (size_t set = 0; set < asked.count; set++)
        fill_accessor(gltf, &asked, scene->mMeshes[0], set);
    fill_indices(gltf, &asked, scene->mMeshes[0], indices);
    aiReleaseImport(scene);
    return sr_gltf_ok(gltf);
}
