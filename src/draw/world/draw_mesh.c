#include "draw/world/draw_mesh.h"

#include "base/hash.h"
#include "draw/light/lamp.h"

#include <stdlib.h>
#include <string.h>

/* Open addressing; a slot holds an index plus one. */
static uint32_t *new_table(size_t items, size_t *mask)
{
    size_t size = 16;
    while (size < 2 * items)
        size *= 2;
    *mask = size - 1;
    return sr_alloc(size, sizeof(uint32_t));
}

static bool same_corner(const sr_vertex *a, const sr_vertex *b)
{
    return sr_length(sr_sub(sr_vec_of(a->position), sr_vec_of(b->position))) == 0 &&
           sr_dot(sr_vec_of(a->normal), sr_vec_of(b->normal)) > 0.999f;
}

/* For each vertex, the first that has its place and normal. */
static uint32_t *weld(const sr_mesh *mesh)
{
    enum { MOST_PROBES = 64 }; /* many normals may meet at one place */
    size_t mask = 0;
    uint32_t *table = new_table(mesh->vertex_count, &mask), *first = sr_alloc(mesh->vertex_count, sizeof *first);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const sr_vertex *vertex = &mesh->vertices[i];
        size_t slot = sr_hash(sr_hash(sr_bits(vertex->position[0] + 0.0f), sr_bits(vertex->position[1] + 0.0f)),
                              sr_bits(vertex->position[2] + 0.0f));
        first[i] = i;
        for (int probe = 0; probe < MOST_PROBES; probe++, slot++) {
            uint32_t *entry = &table[slot & mask];
            if (!*entry)
                *entry = i + 1;
            if (same_corner(vertex, &mesh->vertices[*entry - 1])) {
                first[i] = *entry - 1;
                break;
            }
        }
    }
    free(table);
    return first;
}

/* Edge 3t + c is the one of triangle t that faces its corner c. */
static uint64_t ends_of(const sr_mesh *mesh, const uint32_t *welded, size_t edge)
{
    const uint64_t from = welded[mesh->triangles[edge / 3][(edge + 1) % 3]],
                   to = welded[mesh->triangles[edge / 3][(edge + 2) % 3]];
    return from < to ? from << 32 | to : to << 32 | from;
}

static void join_part(const sr_mesh *mesh, const sr_mesh_part *part, const uint32_t *welded, uint32_t *neighbours)
{
    size_t mask = 0;
    uint32_t *table = new_table(3 * part->count, &mask);
    for (size_t edge = 3 * part->first; edge < 3 * (part->first + part->count); edge++) {
        const uint64_t ends = ends_of(mesh, welded, edge);
        size_t slot = sr_hash((uint32_t)ends, (uint32_t)(ends >> 32)) & mask;
        while (table[slot] && ends_of(mesh, welded, table[slot] - 1) != ends)
            slot = (slot + 1) & mask;
        neighbours[edge] = table[slot] ? (table[slot] - 1) / 3 : SR_NO_NEIGHBOUR;
        if (table[slot])
            neighbours[table[slot] - 1] = (uint32_t)(edge / 3);
        table[slot] = (uint32_t)edge + 1;
    }
    free(table);
}

static const sr_vertex *recoloured(sr_arena *arena, const sr_mesh *mesh, bool linear)
{
    sr_vertex *copy = NULL;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const sr_vec color = sr_vec_of(mesh->vertices[i].color);
        if (color.x == 1 && color.y == 1 && color.z == 1)
            continue;
        if (!copy)
            copy = sr_arena_copy(arena, mesh->vertices, mesh->vertex_count * sizeof *copy);
        const sr_vec light = sr_color_light(color, linear);
        memcpy(copy[i].color, &light, sizeof light);
    }
    return copy ? copy : mesh->vertices;
}

static const sr_draw_mesh *with_mesh(sr_arena *arena, sr_draw_mesh draw_mesh, const sr_mesh *mesh,
                                     const uint32_t *welded)
{
    uint32_t *neighbours = sr_arena_alloc(arena, 3 * mesh->triangle_count, sizeof *neighbours);
    for (size_t i = 0; i < mesh->part_count; i++)
        join_part(mesh, &mesh->parts[i], welded, neighbours);
    draw_mesh.rough = mesh->rough ? with_mesh(arena, draw_mesh, mesh->rough, welded) : NULL;
    draw_mesh.mesh = mesh;
    draw_mesh.neighbours = (const uint32_t(*)[3])neighbours;
    return sr_arena_copy(arena, &draw_mesh, sizeof draw_mesh);
}

static bool is_faint(const sr_mesh *mesh, const sr_mesh_part *part)
{
    for (size_t i = 3 * part->first; (part->blends || part->cutoff > 0) && i < 3 * (part->first + part->count); i++)
        if (part->color[3] * mesh->vertices[mesh->triangles[i / 3][i % 3]].color[3] < 1)
            return true;
    return false;
}

typedef struct {
    const sr_image *image;
    bool cut_out;
    const sr_texture *texture;
} made_texture;

static const sr_draw_mesh_part *make_parts(sr_arena *arena, const sr_mesh *mesh, bool linear)
{
    sr_draw_mesh_part *parts = sr_arena_alloc(arena, mesh->part_count, sizeof *parts);
    SR_ARRAY(made_texture) made = {0};
    for (size_t i = 0; i < mesh->part_count; i++) {
        const sr_texture_map *maps = mesh->parts[i].maps;
        parts[i].faint = is_faint(mesh, &mesh->parts[i]);
        for (int role = 0; role < SR_MAP_COUNT; role++) {
            const sr_image *image = maps[role].image;
            const bool cut_out = image == maps[SR_OPACITY_MAP].image;
            size_t k = 0;
            while (image && k < made.count && (made.items[k].image != image || made.items[k].cut_out != cut_out))
                k++;
            if (image && k == made.count)
                SR_PUSH(made, (made_texture){image, cut_out, sr_surface_texture_make(arena, image, linear, cut_out)});
            parts[i].textures[role] = image ? made.items[k].texture : NULL;
        }
    }
    free(made.items);
    return parts;
}

const sr_draw_mesh *sr_draw_mesh_make(sr_arena *arena, const sr_mesh *mesh, bool linear)
{
    const sr_vec low = sr_vec_of(mesh->low), high = sr_vec_of(mesh->high);
    const sr_draw_mesh shared = {.linear = linear,
                                 .vertices = recoloured(arena, mesh, linear),
                                 .parts = make_parts(arena, mesh, linear),
                                 .middle = sr_scale(sr_add(low, high), 0.5f),
                                 .radius = sr_length(sr_sub(high, low)) / 2};
    uint32_t *welded = weld(mesh);
    const sr_draw_mesh *draw_mesh = with_mesh(arena, shared, mesh, welded);
    free(welded);
    return draw_mesh;
}
