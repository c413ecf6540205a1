#include "sim/world/object.h"

#include "value/noise.h"

#include <string.h>

enum { CUTS = 22, SQUARINGS = 5 };

typedef struct {
    sr_value size;
    int64_t seed, detail;
} rock;

typedef struct {
    sr_vec size, cuts[CUTS];
    uint32_t seed;
    int cells;
} rock_form;

const sr_key sr_rock_keys[] = {
    {"size", SR_EXTENT, offsetof(rock, size), .unit = "m", .preset = "1", .pixel_preset = "200", .min = 1e-6,
     .max = 1e6, .help = "about how wide, high and deep it is"},
    {"seed", SR_INTEGER, offsetof(rock, seed), .preset = "0", .help = "with the object's name, decides its shape"},
    {"detail", SR_INTEGER, offsetof(rock, detail), .preset = "12", .min = 1, .max = 256,
     .help = "cells along each of its six sides"},
    {0},
};

/* How far the face stands out, from -1 to 1: ledges, which lie level as beds do, and upright clefts. Coarse meshes get
   only what they can show. */
SR_KERNEL(find_relief, (const rock_form *shape, const sr_lanes *restrict direction, int lanes, float *restrict sum),
          (shape, direction, lanes, sum))
{
    memset(sum, 0, sizeof(sr_lanes));
    for (int waves = 2; waves == 2 || waves * 3 <= shape->cells; waves *= 2) {
        const uint32_t key = sr_hash(shape->seed, (uint32_t)(CUTS + waves));
        for (int i = 0; i < lanes; i++) {
            const sr_vec at = sr_scale(SR_LANE(direction, i), (float)waves);
            const float ledge = sr_clamp(4 * sr_noise(at.x * 0.5f, at.y * 1.3f + at.x * 0.2f, at.z * 0.5f, key), -1, 1);
            const float cleft = sr_min(3 * fabsf(sr_noise(at.x * 0.8f, at.y * 0.3f, at.z * 0.8f, ~key)), 1);
            sum[i] += (0.55f * ledge + 0.9f * cleft - 0.6f) / (float)waves;
        }
    }
}

/* The normal of a slice taken off the unit ball, over its distance from the middle. */
static sr_vec cut_of(uint32_t seed, uint32_t cut)
{
    const uint32_t key = sr_hash(seed, cut);
    return sr_scale(
        sr_on_sphere(1 - 2 * ((float)cut + sr_random(key, 0)) / CUTS, (float)cut * 0.618f + 0.3f * sr_random(key, 1)),
        1 / (0.72f + 0.3f * sr_random(key, 2)));
}

/* Moves each direction to the surface that way. A soft maximum of the cuts wears their edges. */
SR_KERNEL(find_surface, (const rock_form *shape, sr_lanes *restrict direction, int lanes), (shape, direction, lanes))
{
    sr_lanes sum = {0}, relief;
    for (int i = 0; i < lanes; i++) {
        SR_SET_LANE(direction, i, sr_normalize(SR_LANE(direction, i)));
        sum[i] = 0.02f;
    }
    for (int cut = 0; cut < CUTS; cut++) {
        const sr_vec normal = shape->cuts[cut];
        for (int i = 0; i < lanes; i++) {
            float power = sr_max(sr_dot(SR_LANE(direction, i), normal), 0.1f);
            for (int squaring = 0; squaring < SQUARINGS; squaring++)
                power *= power;
            sum[i] += power;
        }
    }
    find_relief(shape, (const sr_lanes *)direction, lanes, relief);
    const sr_vec size = shape->size;
    for (int i = 0; i < lanes; i++) {
        const float radius = sr_pow(sum[i], -1.0f / (1 << SQUARINGS)) + 0.12f * relief[i];
        SR_SET_LANE(direction, i, sr_mul(sr_scale(SR_LANE(direction, i), 0.56f * radius), size));
    }
}

static sr_vec direction_of(int vertex, int cells)
{
    static const sr_basis sides[6] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},  {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
                                      {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
                                      {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}};
    const int side = cells + 1, column = vertex % side, row = vertex / side % side;
    /* Whole numbers, so that neighbouring sides meet exactly. */
    return sr_normalize(sr_rotate(sides[vertex / (side * side)],
                                  (sr_vec){(float)(2 * column - cells), (float)cells, (float)(2 * row - cells)}));
}

/* Up to a block of them. Normals come from the surface half a cell to each side. */
static void make_vertices(const rock_form *shape, int first, int count, sr_vertex *vertices)
{
    enum { MIDDLE, RIGHT, LEFT, ABOVE, BELOW, PROBES };
    const int cells = shape->cells, side = cells + 1, lanes = sr_lanes_for(count);
    const float step = 0.5f / (float)cells;
    sr_lanes at[PROBES][3] = {0}, relief = {0};
    for (int i = 0; i < count; i++) {
        const sr_vec direction = direction_of(first + i, cells);
        const sr_basis around = sr_basis_around(direction);
        SR_SET_LANE(at[MIDDLE], i, direction);
        SR_SET_LANE(at[RIGHT], i, sr_madd(direction, around.x, step));
        SR_SET_LANE(at[LEFT], i, sr_madd(direction, around.x, -step));
        SR_SET_LANE(at[ABOVE], i, sr_madd(direction, around.y, step));
        SR_SET_LANE(at[BELOW], i, sr_madd(direction, around.y, -step));
    }
    find_relief(shape, (const sr_lanes *)at[MIDDLE], lanes, relief);
    for (int probe = 0; probe < PROBES; probe++)
        find_surface(shape, at[probe], lanes);
    for (int i = 0; i < count; i++) {
        const int column = (first + i) % side, row = (first + i) / side % side;
        const sr_vec across = sr_sub(SR_LANE(at[RIGHT], i), SR_LANE(at[LEFT], i)),
                     up = sr_sub(SR_LANE(at[ABOVE], i), SR_LANE(at[BELOW], i));
        const sr_vec place = SR_LANE(at[MIDDLE], i),
                     normal = sr_normalize(sr_cross(sr_normalize(across), sr_normalize(up)));
        sr_vertex *vertex = &vertices[first + i];
        *vertex = sr_vertex_at(place, sr_scale(normal, sr_dot(normal, place) < 0 ? -1 : 1),
                               (float)column / (float)cells, (float)row / (float)cells);
        /* Nothing casts a shadow, so hollows are dark of themselves. */
        for (int channel = 0; channel < 3; channel++)
            vertex->color[channel] = sr_clamp(0.88f + 0.6f * relief[i], 0.3f, 1);
    }
}

static bool prepare(sr_object *object, sr_scoped from, sr_error *error)
{
    (void)error;
    const rock *self = object->settings;
    const uint32_t seed = sr_hash_text((uint32_t)self->seed, object->name);
    const int cells = (int)self->detail, side = cells + 1;
    const sr_vec size = {self->size.low[0], self->size.low[1], self->size.low[self->size.low[2] > 0 ? 2 : 0]};
    rock_form shape = {.size = size, .seed = seed, .cells = cells};
    for (uint32_t cut = 0; cut < CUTS; cut++)
        shape.cuts[cut] = cut_of(seed, cut);
    const int count = 6 * side * side;
    sr_vertex *vertices = sr_arena_alloc(from.scope->arena, (size_t)count, sizeof *vertices);
    for (int first = 0; first < count; first += SR_BLOCK)
        make_vertices(&shape, first, sr_min_int(count - first, SR_BLOCK), vertices);
    object->mesh = sr_grid_mesh(from.scope->arena, vertices, side, side, 6);
    return true;
}

const sr_object_kind sr_object_rock = {sizeof(rock), prepare};
