#include "sim/world/object.h"

#include "sim/shape/points.h"

#include <stdlib.h>

typedef struct {
    sr_scoped points;
    int rule;
    double depth;
} polygon_object;

const sr_key sr_polygon_keys[] = {
    {"points", SR_RAW, offsetof(polygon_object, points), .unit = "m", .required = true,
     .help = "its corners, as [[x, y], ...]"},
    {"rule", SR_CHOICE, offsetof(polygon_object, rule), .choices = sr_winding_rules, .preset = "nonzero",
     .help = "which parts are solid where the outline crosses itself"},
    {"depth", SR_REAL, offsetof(polygon_object, depth), .unit = "m", .preset = "0", .pixel_preset = "100", .max = 1e6,
     .help = "its thickness along z; particles that move in its plane hit its outline only if it has some"},
    {0},
};

static int compare_edges(const void *a, const void *b)
{
    const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return SR_COMPARE(first, second);
}

/* A front, a back, and a wall along each edge that only one triangle has. */
static const sr_mesh *extruded(sr_arena *arena, const sr_mesh *flat, float depth)
{
    const size_t edge_count = 3 * flat->triangle_count;
    uint64_t *edges = sr_alloc(edge_count, sizeof *edges);
    for (size_t i = 0; i < edge_count; i++)
        edges[i] = (uint64_t)flat->triangles[i / 3][i % 3] << 32 | flat->triangles[i / 3][(i + 1) % 3];
    qsort(edges, edge_count, sizeof *edges, compare_edges);

    sr_vertex *vertices = sr_arena_alloc(arena, 2 * flat->vertex_count + 4 * edge_count, sizeof *vertices);
    uint32_t *corners = sr_arena_alloc(arena, 8 * edge_count, sizeof *corners), *next = corners, used = 0;
    for (int back = 0; back < 2; back++) {
        for (size_t i = 0; i < edge_count; i++)
            *next++ = used + flat->triangles[i / 3][back ? 2 - i % 3 : i % 3];
        for (size_t i = 0; i < flat->vertex_count; i++, used++) {
            vertices[used] = flat->vertices[i];
            vertices[used].normal[2] = back ? -1 : 1;
            vertices[used].position[2] = vertices[used].normal[2] * depth / 2;
        }
    }
    for (size_t i = 0; i < edge_count; i++) {
        const uint64_t twin = edges[i] << 32 | edges[i] >> 32;
        if (bsearch(&twin, edges, edge_count, sizeof *edges, compare_edges))
            continue;
        const sr_vertex *ends[] = {&flat->vertices[edges[i] >> 32], &flat->vertices[twin >> 32]};
        const sr_vec along = sr_sub(sr_vec_of(ends[1]->position), sr_vec_of(ends[0]->position));
        static const uint32_t wall[] = {0, 2, 1, 1, 2, 3};
        for (int k = 0; k < 6; k++)
            *next++ = used + wall[k];
        for (int k = 0; k < 4; k++) {
            const sr_vertex *end = ends[k & 1];
            vertices[used++] =
                sr_vertex_at((sr_vec){end->position[0], end->position[1], k < 2 ? depth / 2 : -depth / 2},
                             sr_normalize((sr_vec){along.y, -along.x, 0}), end->uv[0], end->uv[1]);
        }
    }
    free(edges);
    return sr_mesh_new(arena, vertices, used, (const uint32_t(*)[3])corners, (size_t)(next - corners) / 3);
}

static bool prepare(sr_object *object, sr_scoped from, sr_error *error)
{
    const polygon_object *self = object->settings;
    object->mesh = sr_fill_polygon(self->points, self->rule, self->points.node->where, error);
    object->sheet = self->depth == 0;
    if (object->mesh && !object->sheet)
        object->mesh = extruded(from.scope->arena, object->mesh, (float)self->depth);
    return object->mesh != NULL;
}

const sr_object_kind sr_object_polygon = {sizeof(polygon_object), prepare};
