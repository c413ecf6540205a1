#include "sim/world/kind.h"

#include "value/noise.h"

enum { CUTS = 22, SQUARINGS = 5 };

typedef struct {
    sr_value size;
    int64_t seed, detail;
} rock;

typedef struct {
    sr_vec size, cuts[CUTS];
    uint32_t seed;
    int cells;
} form;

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
static float relief(const form *shape, sr_vec way)
{
    float sum = 0;
    for (int waves = 2; waves == 2 || waves * 4 <= shape->cells; waves *= 2) {
        const sr_vec at = sr_scale(way, (float)waves);
        const uint32_t key = sr_hash(shape->seed, (uint32_t)(CUTS + waves));
        const float ledge = sr_clamp(4 * sr_noise(at.x * 0.5f, at.y * 1.3f + at.x * 0.2f, at.z * 0.5f, key), -1, 1);
        const float cleft = sr_min(3 * fabsf(sr_noise(at.x * 0.8f, at.y * 0.3f, at.z * 0.8f, ~key)), 1);
        sum += (0.55f * ledge + 0.9f * cleft - 0.6f) / (float)waves;
    }
    return sum;
}

/* The normal of a slice taken off the unit ball, over its distance from the middle. */
static sr_vec cut_of(uint32_t seed, uint32_t cut)
{
    const uint32_t key = sr_hash(seed, cut);
    return sr_scale(
        sr_on_sphere(1 - 2 * ((float)cut + sr_random(key, 0)) / CUTS, (float)cut * 0.618f + 0.3f * sr_random(key, 1)),
        1 / (0.72f + 0.3f * sr_random(key, 2)));
}

/* A soft maximum of the cuts wears their edges. */
static sr_vec surface(const form *shape, sr_vec way)
{
    way = sr_unit(way);
    float sum = 0.02f;
    for (int cut = 0; cut < CUTS; cut++) {
        float power = sr_max(sr_dot(way, shape->cuts[cut]), 0.1f);
        for (int i = 0; i < SQUARINGS; i++)
            power *= power;
        sum += power;
    }
    const float radius = sr_pow(sum, -1.0f / (1 << SQUARINGS)) + 0.12f * relief(shape, way);
    return sr_times(sr_scale(way, 0.56f * radius), shape->size);
}

static bool prepare(sr_object *object, sr_bound from, sr_error *error)
{
    (void)error;
    static const sr_basis sides[6] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},  {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
                                      {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
                                      {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}};
    const rock *self = object->settings;
    const uint32_t seed = sr_hash_text((uint32_t)self->seed, object->name);
    const int cells = (int)self->detail, side = cells + 1;
    const sr_vec size = {self->size.low[0], self->size.low[1], self->size.low[self->size.low[2] > 0 ? 2 : 0]};
    form shape = {.size = size, .seed = seed, .cells = cells};
    for (uint32_t cut = 0; cut < CUTS; cut++)
        shape.cuts[cut] = cut_of(seed, cut);
    sr_vertex *vertices = sr_arena_alloc(from.scope->arena, 6 * (size_t)side * (size_t)side, sizeof *vertices);
    for (int i = 0; i < 6 * side * side; i++) {
        const int column = i % side, row = i / side % side;
        /* Whole numbers, so that neighbouring sides meet exactly. */
        const sr_vec way = sr_unit(sr_turn(
            sides[i / (side * side)], (sr_vec){(float)(2 * column - cells), (float)cells, (float)(2 * row - cells)}));
        const sr_basis around = sr_basis_around(way);
        const float step = 0.5f / (float)cells;
        const sr_vec across =
            sr_sub(surface(&shape, sr_along(way, around.x, step)), surface(&shape, sr_along(way, around.x, -step)));
        const sr_vec up =
            sr_sub(surface(&shape, sr_along(way, around.y, step)), surface(&shape, sr_along(way, around.y, -step)));
        const sr_vec place = surface(&shape, way), normal = sr_unit(sr_cross(sr_unit(across), sr_unit(up)));
        vertices[i] = sr_vertex_at(place, sr_scale(normal, sr_dot(normal, place) < 0 ? -1 : 1),
                                   (float)column / (float)cells, (float)row / (float)cells);
        /* Nothing casts a shadow, so hollows are dark of themselves. */
        const float open = sr_clamp(0.88f + 0.6f * relief(&shape, way), 0.3f, 1);
        for (int channel = 0; channel < 3; channel++)
            vertices[i].color[channel] = open;
    }
    object->mesh = sr_grid_mesh(from.scope->arena, vertices, side, side, 6);
    return true;
}

const sr_object_kind sr_object_rock = {sizeof(rock), prepare};
