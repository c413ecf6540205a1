/* glTF's nodes and primitives, posed as the file has them before any animation. */
#include "asset/mesh/gltf.h"

#include <stdlib.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN, DEEPEST_NODE = 1024, MOST_VISITS = 4 * SR_MAX_TRIANGLES };

/* The specification wants flat faces where there are no normals. Those in one plane still share theirs. */
#define CREASE_COSINE 0.99999f

typedef struct {
    sr_gltf *gltf;
    sr_imported_model *model;
    sr_placed_meshes primitives;
    size_t visits, materials_met;
    size_t *material_ranks; /* by index: from 1, in the order that they are met */
    const json_t **parents; /* by index: the index of each node's parent, or NULL */
    sr_affine **skins;      /* by index: the matrix of each joint, once a skin is needed */
    size_t uv_sets[2];      /* of the present material */
} gltf_reader;

#define FAIL(self, ...) SR_MODEL_FAIL((self)->model, __VA_ARGS__)

/* ---- Nodes ---- */

sr_affine sr_gltf_affine(const float matrix[16])
{
    return (sr_affine){{sr_vec_of(matrix), sr_vec_of(matrix + 4), sr_vec_of(matrix + 8)}, sr_vec_of(matrix + 12)};
}

sr_affine sr_gltf_compose(const float translation[3], const float rotation[4], const float scale[3])
{
    const float x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    return (sr_affine){
        {sr_scale((sr_vec){1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)}, scale[0]),
         sr_scale((sr_vec){2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)}, scale[1]),
         sr_scale((sr_vec){2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}, scale[2])},
        sr_vec_of(translation)};
}

static sr_affine local_transform(sr_gltf *gltf, const json_t *node)
{
    float matrix[16], translation[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (sr_gltf_numbers(gltf, node, "matrix", matrix, 16))
        return sr_gltf_affine(matrix);
    sr_gltf_numbers(gltf, node, "translation", translation, 3);
    sr_gltf_numbers(gltf, node, "rotation", rotation, 4);
    sr_gltf_numbers(gltf, node, "scale", scale, 3);
    return sr_gltf_compose(translation, rotation, scale);
}

static bool check_depth(gltf_reader *self, int depth)
{
    return (depth < DEEPEST_NODE && ++self->visits < MOST_VISITS) ||
           FAIL(self, "its nodes hold one another in a circle, or nest deeper than the limit of %d", DEEPEST_NODE);
}

static sr_affine global_transform(gltf_reader *self, const json_t *index, int depth)
{
    const json_t *node = sr_gltf_item(self->gltf, "nodes", index);
    if (!node || !check_depth(self, depth))
        return SR_IDENTITY;
    return sr_affine_within(global_transform(self, self->parents[sr_gltf_index(index)], depth + 1),
                            local_transform(self->gltf, node));
}

static const json_t *primitives_of(sr_gltf *gltf, const json_t *node)
{
    return json_object_get(sr_gltf_item(gltf, "meshes", json_object_get(node, "mesh")), "primitives");
}

/* Points and lines have none. */
static size_t triangles_in(sr_gltf *gltf, const json_t *primitive)
{
    const json_t *position = json_object_get(json_object_get(primitive, "attributes"), "POSITION"),
                 *indices = json_object_get(primitive, "indices");
    const size_t mode = sr_gltf_size(gltf, primitive, "mode", TRIANGLES),
                 count = sr_gltf_size(gltf, sr_gltf_item(gltf, "accessors", indices ? indices : position), "count", 0);
    return !position || count < 3 || mode < TRIANGLES || mode > TRIANGLE_FAN ? 0
           : mode == TRIANGLES                                               ? count / 3
                                                                             : count - 2;
}

/* An accessor of at least so many elements, each of at least `width` numbers; or none. */
static sr_accessor read_accessor(gltf_reader *self, const json_t *object, const char *key, size_t count, size_t width)
{
    const sr_accessor accessor = sr_gltf_accessor(self->gltf, json_object_get(object, key));
    if (!accessor.numbers || (accessor.count >= count && accessor.width >= width) ||
        FAIL(self, "the accessor of a \"%s\" has too few numbers", key))
        return accessor;
    return (sr_accessor){0};
}

static const float *element(sr_accessor accessor, size_t index, const float *preset)
{
    return accessor.numbers ? accessor.numbers + index * accessor.width : preset;
}

static bool place_primitives(gltf_reader *self, const json_t *node, sr_affine affine)
{
    const json_t *primitives = primitives_of(self->gltf, node);
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        const size_t triangles = triangles_in(self->gltf, primitive);
        if (!sr_model_count_triangles(self->model, triangles))
            return false;
        if (triangles)
            SR_PUSH(self->primitives, (sr_placed_mesh){primitive, node, affine});
    }
    return true;
}

static bool place_instances(gltf_reader *self, const json_t *node, sr_affine affine)
{
    json_t *attributes = json_object_get(sr_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    if (!json_object_size(attributes))
        return place_primitives(self, node, affine);
    const size_t count = sr_gltf_accessor(self->gltf, json_object_iter_value(json_object_iter(attributes))).count;
    const sr_accessor translations = read_accessor(self, attributes, "TRANSLATION", count, 3),
                      rotations = read_accessor(self, attributes, "ROTATION", count, 4),
                      scales = read_accessor(self, attributes, "SCALE", count, 3);
    for (size_t i = 0; i < count; i++) {
        const sr_affine own =
            sr_gltf_compose(element(translations, i, (float[3]){0}), element(rotations, i, (float[]){0, 0, 0, 1}),
                            element(scales, i, (float[]){1, 1, 1}));
        if (!place_primitives(self, node, sr_affine_within(affine, own)))
            return false;
    }
    return true;
}

static size_t rank_material(gltf_reader *self, const json_t *primitive)
{
    const json_t *index = json_object_get(primitive, "material");
    if (!sr_gltf_item(self->gltf, "materials", index))
        return SIZE_MAX;
    size_t *rank = &self->material_ranks[sr_gltf_index(index)];
    return *rank = *rank ? *rank : ++self->materials_met;
}

static bool gather(gltf_reader *self, const json_t *index, sr_affine outer, int depth)
{
    const json_t *node = sr_gltf_item(self->gltf, "nodes", index), *children = json_object_get(node, "children");
    if (json_is_false(json_object_get(sr_gltf_extension(node, "KHR_node_visibility"), "visible")))
        return true;
    const sr_affine affine = sr_affine_within(outer, local_transform(self->gltf, node));
    bool ok = check_depth(self, depth) && place_instances(self, node, affine) && sr_gltf_ok(self->gltf);
    for (size_t i = 0; ok && i < json_array_size(children); i++)
        ok = gather(self, json_array_get(children, i), affine, depth + 1);
    const json_t *primitives = primitives_of(self->gltf, node);
    for (size_t i = 0; ok && i < json_array_size(primitives); i++)
        rank_material(self, json_array_get(primitives, i));
    return ok;
}

/* With no scene, every node that has no parent is taken. */
static bool gather_scene(gltf_reader *self)
{
    const json_t *root = self->gltf->root, *nodes = json_object_get(root, "nodes"),
                 *chosen = json_object_get(root, "scene");
    self->parents = sr_arena_alloc(self->model->arena, json_array_size(nodes), sizeof(json_t *));
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *children = json_object_get(json_array_get(nodes, i), "children");
        for (size_t k = 0; k < json_array_size(children); k++)
            if (sr_gltf_item(self->gltf, "nodes", json_array_get(children, k)))
                self->parents[sr_gltf_index(json_array_get(children, k))] = json_real((double)i);
    }
    const json_t *scene =
        chosen ? sr_gltf_item(self->gltf, "scenes", chosen) : json_array_get(json_object_get(root, "scenes"), 0);
    json_t *tops = scene ? json_object_get(scene, "nodes") : json_array();
    for (size_t i = 0; !scene && i < json_array_size(nodes); i++)
        if (!self->parents[i])
            json_array_append_new(tops, json_real((double)i));
    for (size_t i = 0; i < json_array_size(tops) && sr_gltf_ok(self->gltf); i++)
        gather(self, json_array_get(tops, i), SR_IDENTITY, 0);
    return sr_gltf_ok(self->gltf);
}

/* ---- Primitives ---- */

/* A triangle list, and which of the primitive's vertices each corner is. */
typedef struct {
    sr_triangle_list list;
    uint32_t *sources;
    size_t source_count;
} corners;

static bool find_sources(gltf_reader *self, const json_t *primitive, const corners *out)
{
    const size_t mode = sr_gltf_size(self->gltf, primitive, "mode", TRIANGLES);
    const sr_accessor indices =
        read_accessor(self, primitive, "indices", mode == TRIANGLES ? out->list.count : out->list.count / 3 + 2, 1);
    for (size_t i = 0; i < out->list.count; i++) {
        const size_t triangle = i / 3, corner = i % 3;
        /* Every other triangle of a strip is turned over, so that all face one way. */
        const size_t at = mode == TRIANGLES      ? i
                          : mode == TRIANGLE_FAN ? (corner ? triangle + corner : 0)
                                                 : triangle + (corner < 2 ? corner ^ (triangle & 1) : 2);
        const float source = *element(indices, at, &(float){(float)at});
        if (!(source >= 0 && source < (float)out->source_count))
            return FAIL(self, "a triangle has vertex %g, and its mesh has only %zu", source, out->source_count);
        out->sources[i] = (uint32_t)source;
    }
    return sr_gltf_ok(self->gltf);
}

/* A primitive's own attributes replace what is there. A morph target's are added to it, by its weight. */
static void apply_attributes(gltf_reader *self, const json_t *attributes, const float *weight, const corners *out)
{
    char uv_names[2][32];
    for (int i = 0; i < 2; i++)
        snprintf(uv_names[i], sizeof uv_names[i], "TEXCOORD_%zu", self->uv_sets[i]);
    const struct {
        const char *name;
        size_t offset, least, most;
    } fields[] = {
        {"POSITION", offsetof(sr_vertex, position), 3, 3},     {"NORMAL", offsetof(sr_vertex, normal), 3, 3},
        {uv_names[0], offsetof(sr_vertex, uv), 2, 2},          {"COLOR_0", offsetof(sr_vertex, color), 3, 4},
        {uv_names[1], offsetof(sr_vertex, emissive_uv), 2, 2},
    };
    for (size_t f = 0; f < SR_COUNT(fields); f++) {
        const sr_accessor given = read_accessor(self, attributes, fields[f].name, out->source_count, fields[f].least);
        for (size_t i = 0; given.numbers && i < out->list.count; i++) {
            float *to = (float *)((char *)&out->list.vertices[i] + fields[f].offset);
            const float *from = element(given, out->sources[i], NULL);
            for (size_t k = 0; k < given.width && k < fields[f].most; k++)
                to[k] = weight ? to[k] + *weight * from[k] : from[k];
        }
    }
}

static void read_vertices(gltf_reader *self, const sr_placed_mesh *placed, const corners *out)
{
    const json_t *targets = json_object_get(placed->mesh, "targets"),
                 *weights = json_object_get(placed->node, "weights");
    if (!weights)
        weights = json_object_get(sr_gltf_item(self->gltf, "meshes", json_object_get(placed->node, "mesh")), "weights");
    for (size_t i = 0; i < out->list.count; i++)
        out->list.vertices[i] = (sr_vertex){.color = {1, 1, 1, 1}};
    apply_attributes(self, json_object_get(placed->mesh, "attributes"), NULL, out);
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const float weight = (float)fmax(fmin(json_number_value(json_array_get(weights, i)), 1e30), -1e30);
        if (weight != 0)
            apply_attributes(self, json_array_get(targets, i), &weight, out);
    }
    for (sr_vertex *vertex = out->list.vertices; vertex < out->list.vertices + out->list.count; vertex++) {
        vertex->uv[1] = 1 - vertex->uv[1];
        vertex->emissive_uv[1] = 1 - vertex->emissive_uv[1];
    }
}

/* ---- Skins ---- */

static const sr_affine *joints_of(gltf_reader *self, const json_t *index, size_t *count)
{
    const json_t *skin = sr_gltf_item(self->gltf, "skins", index), *joints = json_object_get(skin, "joints");
    *count = json_array_size(joints);
    if (!skin || self->skins[sr_gltf_index(index)])
        return skin ? self->skins[sr_gltf_index(index)] : NULL;
    const sr_accessor inverses = read_accessor(self, skin, "inverseBindMatrices", *count, 16);
    sr_affine *matrices = sr_arena_alloc(self->model->arena, *count, sizeof *matrices);
    for (size_t i = 0; i < *count; i++)
        matrices[i] = sr_affine_within(global_transform(self, json_array_get(joints, i), 0),
                                       inverses.numbers ? sr_gltf_affine(element(inverses, i, NULL)) : SR_IDENTITY);
    return self->skins[sr_gltf_index(index)] = matrices;
}

typedef struct {
    sr_affine sum;
    float weight;
} influence;

static sr_affine add_scaled(sr_affine a, sr_affine b, float factor)
{
    return (sr_affine){{sr_madd(a.basis.x, b.basis.x, factor), sr_madd(a.basis.y, b.basis.y, factor),
                        sr_madd(a.basis.z, b.basis.z, factor)},
                       sr_madd(a.origin, b.origin, factor)};
}

/* Returns the number of sets of joints and weights. */
static size_t sum_influences(gltf_reader *self, const sr_placed_mesh *placed, const corners *in, influence *sums)
{
    const json_t *attributes = json_object_get(placed->mesh, "attributes");
    size_t joint_count = 0;
    const sr_affine *matrices = joints_of(self, json_object_get(placed->node, "skin"), &joint_count);
    for (size_t set = 0;; set++) {
        char name[32];
        snprintf(name, sizeof name, "JOINTS_%zu", set);
        const sr_accessor joints = read_accessor(self, attributes, name, in->source_count, 4);
        snprintf(name, sizeof name, "WEIGHTS_%zu", set);
        const sr_accessor weights = read_accessor(self, attributes, name, in->source_count, 4);
        if (!matrices || !joints.numbers || !weights.numbers)
            return set;
        for (size_t i = 0; i < 4 * in->list.count; i++) {
            const float joint = element(joints, in->sources[i / 4], NULL)[i % 4],
                        weight = element(weights, in->sources[i / 4], NULL)[i % 4];
            if (weight != 0 && ((joint >= 0 && joint < (float)joint_count) ||
                                FAIL(self, "a vertex follows joint %g, and its skin has only %zu", joint, joint_count)))
                sums[i / 4] = (influence){add_scaled(sums[i / 4].sum, matrices[(size_t)joint], weight),
                                          sums[i / 4].weight + weight};
        }
    }
}

/* Moves skinned vertices by their joints alone, and returns what is still to be applied. In the bind pose of most
 * rigs the joints come to the node's own transform, which is then used, as it rounds less. */
static sr_affine apply_skin(gltf_reader *self, const sr_placed_mesh *placed, const corners *out)
{
    sr_vertex *vertices = out->list.vertices;
    influence *sums = sr_alloc(out->list.count, sizeof *sums);
    const size_t count = sum_influences(self, placed, out, sums) ? out->list.count : 0;
    float strayed = 0, extent = 0;
    for (size_t i = 0; i < count; i++) {
        /* Quantised weights do not quite add up to 1. */
        sums[i].sum = sums[i].weight > 0 ? add_scaled((sr_affine){0}, sums[i].sum, 1 / sums[i].weight) : placed->affine;
        const sr_vec own = sr_vec_of(vertices[i].position), rigid = sr_affine_apply(placed->affine, own);
        strayed = sr_max(strayed, sr_length(sr_sub(sr_affine_apply(sums[i].sum, own), rigid)));
        extent =
            sr_max(extent, sr_length(sr_sub(rigid, sr_affine_apply(placed->affine, sr_vec_of(vertices->position)))));
    }
    const bool posed = strayed > 1e-4f * extent;
    for (size_t i = 0; posed && i < count; i++) {
        sr_vertices_transform(&vertices[i], 1, sums[i].sum);
        if (i % 3 == 2 && sr_affine_determinant(sums[i].sum) < 0) {
            const sr_vertex kept = vertices[i];
            vertices[i] = vertices[i - 1];
            vertices[i - 1] = kept;
        }
    }
    free(sums);
    return posed ? SR_IDENTITY : placed->affine;
}

static bool add_primitive(gltf_reader *self, const sr_placed_mesh *placed)
{
    const size_t count = 3 * triangles_in(self->gltf, placed->mesh);
    const corners made = {{sr_alloc(count, sizeof(sr_vertex)), count, true, CREASE_COSINE},
                          sr_alloc(count, sizeof(uint32_t)),
                          read_accessor(self, json_object_get(placed->mesh, "attributes"), "POSITION", 0, 3).count};
    bool ok = find_sources(self, placed->mesh, &made);
    if (ok) {
        read_vertices(self, placed, &made);
        const sr_affine affine =
            json_object_get(placed->node, "skin") ? apply_skin(self, placed, &made) : placed->affine;
        ok = sr_gltf_ok(self->gltf) && sr_model_add_triangles(self->model, made.list, affine);
    }
    free(made.list.vertices);
    free(made.sources);
    return ok;
}

void sr_gltf_read_meshes(sr_gltf *gltf)
{
    sr_arena *arena = gltf->model->arena;
    gltf_reader self = {gltf, gltf->model};
    self.material_ranks =
        sr_arena_alloc(arena, json_array_size(json_object_get(gltf->root, "materials")), sizeof(size_t));
    self.skins = sr_arena_alloc(arena, json_array_size(json_object_get(gltf->root, "skins")), sizeof(sr_affine *));
    bool ok = gather_scene(&self);
    sr_placed_mesh *placed = self.primitives.items;
    const size_t count = placed ? self.primitives.count : 0;
    for (size_t i = 0; i < count; i++)
        placed[i].material = rank_material(&self, placed[i].mesh);
    sr_placed_meshes_sort(&self.primitives);
    for (size_t i = 0; ok && i < count; i++) {
        if (i == 0 || placed[i].material != placed[i - 1].material)
            sr_gltf_read_material(gltf, sr_gltf_item(gltf, "materials", json_object_get(placed[i].mesh, "material")),
                                  sr_model_add_part(self.model), self.uv_sets);
        ok = ((i && placed[i].mesh == placed[i - 1].mesh) || sr_gltf_unpack_draco(gltf, placed[i].mesh)) &&
             add_primitive(&self, &placed[i]);
    }
    free(placed);
}
