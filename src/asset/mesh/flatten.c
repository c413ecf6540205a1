/* From assimp's tree of nodes and many-sided faces to one list of triangles. */
#include "asset/mesh/import.h"
#include "asset/mesh/tessellate.h"
#include "base/hash.h"
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

/* Where a file gives no normals, faces that meet at under 40 degrees are smoothed. */
#define CREASE_COSINE 0.766f
enum { MOST_NEIGHBOURS = 256 };

typedef struct {
    const struct aiMesh *mesh;
    sr_basis basis;
    sr_vec origin;
    size_t rank;
} placement;

typedef SR_ARRAY(placement) placements;
typedef SR_ARRAY(uint32_t) indices;

static bool gather(const struct aiScene *scene, const struct aiNode *node, placement outer, placements *found,
                   size_t *triangles)
{
    const struct aiMatrix4x4 m = node->mTransformation;
    const sr_basis own = {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}};
    placement placed = {NULL, sr_basis_within(outer.basis, own),
                        sr_add(outer.origin, sr_turn(outer.basis, (sr_vec){m.a4, m.b4, m.c4}))};
    for (unsigned i = 0; i < node->mNumMeshes && *triangles <= SR_MAX_TRIANGLES; i++) {
        placed.mesh = scene->mMeshes[node->mMeshes[i]];
        placed.rank = found->count;
        SR_PUSH(*found, placed);
        for (unsigned face = 0; face < placed.mesh->mNumFaces; face++)
            *triangles += (size_t)sr_max_int((int)placed.mesh->mFaces[face].mNumIndices - 2, 0);
    }
    for (unsigned i = 0; i < node->mNumChildren && *triangles <= SR_MAX_TRIANGLES; i++)
        gather(scene, node->mChildren[i], placed, found, triangles);
    return *triangles <= SR_MAX_TRIANGLES;
}

static int by_material(const void *a, const void *b)
{
    const placement *first = a, *second = b;
    if (first->mesh->mMaterialIndex != second->mesh->mMaterialIndex)
        return first->mesh->mMaterialIndex < second->mesh->mMaterialIndex ? -1 : 1;
    return (first->rank > second->rank) - (first->rank < second->rank);
}

static sr_vec vec_of(struct aiVector3D v)
{
    return (sr_vec){v.x, v.y, v.z};
}

static sr_vec face_point(const struct aiMesh *mesh, const struct aiFace *face, unsigned corner)
{
    return sr_sub(vec_of(mesh->mVertices[face->mIndices[corner % face->mNumIndices]]),
                  vec_of(mesh->mVertices[face->mIndices[0]]));
}

/* assimp's own triangulation fills the holes of a concave face. */
static bool cut_face(const struct aiMesh *mesh, const struct aiFace *face, indices *corners, sr_error *error)
{
    const unsigned count = face->mNumIndices;
    sr_vec normal = {0};
    for (unsigned i = 1; i + 1 < count; i++)
        normal = sr_add(normal, sr_cross(face_point(mesh, face, i), face_point(mesh, face, i + 1)));
    unsigned fanned = 0;
    for (unsigned i = 1; i + 1 < count; i++)
        fanned += !(sr_dot(normal, sr_cross(face_point(mesh, face, i), face_point(mesh, face, i + 1))) < 0);
    if (count < 3 || fanned == count - 2) {
        for (unsigned i = 1; i + 1 < count; i++)
            for (unsigned k = 0; k < 3; k++)
                SR_PUSH(*corners, face->mIndices[k ? i + k - 1 : 0]);
        return true;
    }
    const sr_vec axis = sr_unit(normal), across = sr_basis_around(axis).x, up = sr_cross(axis, across);
    float(*points)[2] = sr_alloc(count, sizeof *points);
    for (unsigned i = 0; i < count; i++) {
        points[i][0] = sr_dot(face_point(mesh, face, i), across);
        points[i][1] = sr_dot(face_point(mesh, face, i), up);
    }
    sr_fill fill = {0};
    const bool ok = sr_fill_outline(&fill, (const float(*)[2])points, count, true, SR_NOWHERE, error);
    for (size_t i = 0; ok && i < fill.corners.count; i++)
        SR_PUSH(*corners, face->mIndices[fill.points.items[fill.corners.items[i]].origin]);
    free(fill.points.items);
    free(fill.corners.items);
    free(points);
    return ok;
}

static sr_vertex place_vertex(const placement *placed, sr_basis for_normals, uint32_t index, bool linear)
{
    const struct aiMesh *mesh = placed->mesh;
    const sr_vec p = sr_add(placed->origin, sr_turn(placed->basis, vec_of(mesh->mVertices[index])));
    const sr_vec n = mesh->mNormals ? sr_unit(sr_turn(for_normals, vec_of(mesh->mNormals[index]))) : (sr_vec){0};
    /* Adding 0 turns -0 into 0, so that equal places have equal bits. */
    sr_vertex vertex = {{p.x + 0, p.y + 0, p.z + 0}, {n.x, n.y, n.z}, {0}, {1, 1, 1, 1}};
    if (mesh->mTextureCoords[0]) {
        vertex.uv[0] = sr_clamp(mesh->mTextureCoords[0][index].x, -1e6f, 1e6f);
        vertex.uv[1] = 1 - sr_clamp(mesh->mTextureCoords[0][index].y, -1e6f, 1e6f);
    }
    if (mesh->mColors[0]) {
        const struct aiColor4D given = mesh->mColors[0][index];
        const float color[4] = {given.r, given.g, given.b, given.a};
        for (int k = 0; k < 4; k++)
            vertex.color[k] = sr_clamp(linear && k < 3 && color[k] < 1 ? sr_linear_to_srgb(color[k]) : color[k], 0, 1);
    }
    return vertex;
}

/* For each vertex, the first one that starts with the same `bytes`. Release with free. */
static uint32_t *find_equals(const sr_vertex *vertices, size_t count, size_t bytes)
{
    const size_t room = 2 * count + 1;
    uint32_t *table = sr_alloc(room, sizeof *table), *first = sr_alloc(count, sizeof *first);
    for (size_t i = 0; i < count; i++) {
        uint32_t words[sizeof *vertices / 4], hash = 0;
        memcpy(words, &vertices[i], sizeof words);
        for (size_t k = 0; k < bytes / 4; k++)
            hash = sr_mix(hash + words[k]);
        size_t slot = hash % room;
        while (table[slot] && memcmp(words, (const void *)&vertices[table[slot] - 1], bytes) != 0)
            slot = (slot + 1) % room;
        table[slot] = table[slot] ? table[slot] : (uint32_t)i + 1;
        first[i] = table[slot] - 1;
    }
    free(table);
    return first;
}

static bool lacks_normal(const sr_vertex *vertex)
{
    return !(sr_length(sr_vec_of(vertex->normal)) > 0.5f);
}

/* Each three vertices of `soup` are a triangle. */
static void add_normals(sr_vertex *soup, size_t count)
{
    uint32_t *first = find_equals(soup, count, sizeof soup->position), *next = sr_alloc(count, sizeof *next);
    sr_vec *facing = sr_alloc(count / 3, sizeof *facing);
    float *angle = sr_alloc(count, sizeof *angle);
    for (size_t i = 0; i < count; i++) {
        const sr_vec here = sr_vec_of(soup[i].position);
        const sr_vec a = sr_unit(sr_sub(sr_vec_of(soup[i - i % 3 + (i + 1) % 3].position), here));
        const sr_vec b = sr_unit(sr_sub(sr_vec_of(soup[i - i % 3 + (i + 2) % 3].position), here));
        facing[i / 3] = sr_unit(sr_cross(a, b));
        angle[i] = sr_atan2(sr_length(sr_cross(a, b)), sr_dot(a, b));
        if (first[i] != i) {
            next[i] = next[first[i]];
            next[first[i]] = (uint32_t)i;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!lacks_normal(&soup[i]))
            continue;
        sr_vec sum = {0};
        uint32_t other = first[i], seen = 0;
        do
            if (sr_dot(facing[other / 3], facing[i / 3]) > CREASE_COSINE)
                sum = sr_along(sum, facing[other / 3], angle[other]);
        while ((other = next[other]) && ++seen < MOST_NEIGHBOURS);
        sum = other || !(sr_length(sum) > 1e-9f) ? facing[i / 3] : sr_unit(sum);
        sum = sr_length(sum) > 0.5f ? sum : (sr_vec){0, 1, 0};
        memcpy(soup[i].normal, &sum, sizeof sum);
    }
    free(first);
    free(next);
    free(facing);
    free(angle);
}

static void append_welded(sr_flat_model *flat, const sr_vertex *soup, size_t count)
{
    uint32_t *first = find_equals(soup, count, sizeof *soup);
    for (size_t i = 0; i < count; i++) {
        const bool is_new = first[i] == i;
        first[i] = is_new ? (uint32_t)flat->vertices.count : first[first[i]];
        if (is_new)
            SR_PUSH(flat->vertices, soup[i]);
        SR_PUSH(flat->corners, first[i]);
    }
    free(first);
}

static bool append(sr_flat_model *flat, const placement *placed, bool linear, sr_error *error)
{
    indices corners = {0};
    bool ok = true, lacks_normals = false;
    for (unsigned i = 0; ok && i < placed->mesh->mNumFaces; i++)
        ok = cut_face(placed->mesh, &placed->mesh->mFaces[i], &corners, error);
    const sr_basis m = placed->basis;
    const float volume = sr_dot(m.x, sr_cross(m.y, m.z)), shrink = volume != 0 ? 1 / volume : 1;
    const sr_basis for_normals = {sr_scale(sr_cross(m.y, m.z), shrink), sr_scale(sr_cross(m.z, m.x), shrink),
                                  sr_scale(sr_cross(m.x, m.y), shrink)};
    const size_t count = corners.count;
    sr_vertex *soup = sr_alloc(count, sizeof *soup);
    for (size_t i = 0; ok && i < count; i++) {
        /* A mirror would turn the triangles inside out. */
        soup[i] = place_vertex(placed, for_normals, corners.items[volume < 0 ? count - 1 - i : i], linear);
        lacks_normals |= lacks_normal(&soup[i]);
        ok = sr_length(sr_vec_of(soup[i].position)) < 1e9f ||
             sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "a vertex is not a number, or is over 1e9 units from the origin");
    }
    if (ok && count) {
        if (lacks_normals)
            add_normals(soup, count);
        const unsigned material = placed->mesh->mMaterialIndex;
        if (!flat->runs.count || flat->runs.items[flat->runs.count - 1].material != material)
            SR_PUSH(flat->runs, (sr_material_run){material, flat->corners.count / 3});
        flat->runs.items[flat->runs.count - 1].count += count / 3;
        flat->runs.items[flat->runs.count - 1].colored |= placed->mesh->mColors[0] != NULL;
        append_welded(flat, soup, count);
    }
    free(soup);
    free(corners.items);
    return ok;
}

bool sr_model_flatten(const struct aiScene *scene, bool linear, sr_flat_model *flat, sr_error *error)
{
    placements found = {0};
    size_t triangles = 0;
    bool ok = !scene->mRootNode ||
              gather(scene, scene->mRootNode, (placement){.basis = SR_NO_ROTATION}, &found, &triangles) ||
              sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "it has more than the limit of %d triangles", SR_MAX_TRIANGLES);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_material);
    for (size_t i = 0; ok && i < found.count; i++)
        ok = append(flat, &found.items[i], linear, error);
    free(found.items);
    return ok && (flat->corners.count || sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "it has no faces"));
}
