/* From placed lists of triangles to one mesh with normals, whose equal vertices are shared. */
#include "asset/mesh/imported_model.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NEIGHBOURS = 256 };

float sr_affine_determinant(sr_affine affine)
{
    return sr_dot(affine.basis.x, sr_cross(affine.basis.y, affine.basis.z));
}

void sr_vertices_transform(sr_vertex *vertices, size_t count, sr_affine affine)
{
    const sr_basis m = affine.basis;
    const float volume = sr_affine_determinant(affine), shrink = volume != 0 ? 1 / volume : 1;
    const sr_basis for_normals = {sr_scale(sr_cross(m.y, m.z), shrink), sr_scale(sr_cross(m.z, m.x), shrink),
                                  sr_scale(sr_cross(m.x, m.y), shrink)};
    for (sr_vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        /* Adding 0 turns -0 into 0, so that equal places have equal bits. */
        const sr_vec position = sr_add(sr_affine_apply(affine, sr_vec_of(vertex->position)), (sr_vec){0}),
                     normal = sr_normalize(sr_rotate(for_normals, sr_vec_of(vertex->normal)));
        memcpy(vertex->position, &position, sizeof position);
        memcpy(vertex->normal, &normal, sizeof normal);
    }
}

float sr_model_color(float given, bool linear)
{
    return sr_clamp(linear && given != 1 ? sr_linear_to_srgb(given) : given, 0, 100);
}

static void convert_attributes(sr_vertex *vertex, bool linear)
{
    for (int axis = 0; axis < 2; axis++) {
        vertex->uv[axis] = sr_clamp(vertex->uv[axis], -1e6f, 1e6f);
        vertex->emissive_uv[axis] = sr_clamp(vertex->emissive_uv[axis], -1e6f, 1e6f);
    }
    vertex->uv[1] = 1 - vertex->uv[1];
    vertex->emissive_uv[1] = 1 - vertex->emissive_uv[1];
    for (int k = 0; k < 4; k++)
        vertex->color[k] = sr_min(sr_model_color(vertex->color[k], linear && k < 3), 1);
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
static void add_normals(sr_vertex *soup, size_t count, float crease_cosine)
{
    uint32_t *first = find_equals(soup, count, sizeof soup->position), *next = sr_alloc(count, sizeof *next);
    sr_vec *facing = sr_alloc(count / 3, sizeof *facing);
    float *angle = sr_alloc(count, sizeof *angle);
    for (size_t i = 0; i < count; i++) {
        const sr_vec here = sr_vec_of(soup[i].position);
        const sr_vec a = sr_normalize(sr_sub(sr_vec_of(soup[i - i % 3 + (i + 1) % 3].position), here));
        const sr_vec b = sr_normalize(sr_sub(sr_vec_of(soup[i - i % 3 + (i + 2) % 3].position), here));
        facing[i / 3] = sr_normalize(sr_cross(a, b));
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
            if (sr_dot(facing[other / 3], facing[i / 3]) > crease_cosine)
                sum = sr_madd(sum, facing[other / 3], angle[other]);
        while ((other = next[other]) && ++seen < MOST_NEIGHBOURS);
        sum = other || !(sr_length(sum) > 1e-9f) ? facing[i / 3] : sr_normalize(sum);
        sum = sr_length(sum) > 0.5f ? sum : (sr_vec){0, 1, 0};
        memcpy(soup[i].normal, &sum, sizeof sum);
    }
    free(first);
    free(next);
    free(facing);
    free(angle);
}

static void append_welded(sr_imported_model *model, const sr_vertex *soup, size_t count)
{
    uint32_t *first = find_equals(soup, count, sizeof *soup);
    for (size_t i = 0; i < count; i++) {
        const bool is_new = first[i] == i;
        first[i] = is_new ? (uint32_t)model->vertices.count : first[first[i]];
        if (is_new)
            SR_PUSH(model->vertices, soup[i]);
        SR_PUSH(model->corners, first[i]);
    }
    free(first);
}

bool sr_model_add_triangles(sr_imported_model *model, sr_triangle_list list, sr_affine affine)
{
    sr_vertex *soup = list.vertices;
    /* A mirror would turn the triangles inside out. */
    for (size_t i = 0, swaps = sr_affine_determinant(affine) < 0 ? list.count / 2 : 0; i < swaps; i++) {
        const sr_vertex kept = soup[i];
        soup[i] = soup[list.count - 1 - i];
        soup[list.count - 1 - i] = kept;
    }
    sr_vertices_transform(soup, list.count, affine);
    bool lacks_normals = false;
    for (size_t i = 0; i < list.count; i++) {
        if (!(sr_length(sr_vec_of(soup[i].position)) < 1e9f))
            return SR_MODEL_FAIL(model, "a vertex is not a number, or is over 1e9 units from the origin");
        convert_attributes(&soup[i], list.linear);
        lacks_normals |= lacks_normal(&soup[i]);
    }
    if (lacks_normals)
        add_normals(soup, list.count, list.crease_cosine);
    model->parts.items[model->parts.count - 1].part.count += list.count / 3;
    append_welded(model, soup, list.count);
    return true;
}
