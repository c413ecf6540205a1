/* The meshes that stand for objects. */
#include "scene/yaml.h"
#include "sim/world/object.h"

#include <criterion/criterion.h>

typedef struct {
    double area, volume;
} measures;

/* Also checks that every normal is of unit length, and on the side that the winding calls the front. */
static measures measure(const char *text)
{
    sr_arena *arena = sr_arena_new();
    sr_error error = {0};
    const sr_scope scope = {.arena = arena, .store = sr_store_new(arena)};
    const sr_node *map = sr_yaml_value(arena, sr_arena_printf(arena, "{thing: %s}", text), SR_NOWHERE, &error);
    sr_object object = {0};
    cr_assert(map && sr_object_load(&object, NULL, (sr_scoped){map->items[0], &scope}, &error), "%s", error.message);
    const sr_mesh *mesh = sr_object_mesh(&object, arena);
    const sr_pose pose = sr_object_pose(&object, (sr_instant){2});
    measures sum = {0};
    int wrong = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        sr_vec corner[3];
        for (int k = 0; k < 3; k++)
            corner[k] = sr_pose_apply(&pose, sr_vec_of(mesh->vertices[mesh->triangles[i][k]].position));
        const sr_vec facing = sr_cross(sr_sub(corner[1], corner[0]), sr_sub(corner[2], corner[0]));
        sum.area += sr_length(facing) / 2;
        sum.volume += sr_dot(corner[0], facing) / 6;
        for (int k = 0; k < 3; k++) {
            const sr_vec normal = sr_vec_of(mesh->vertices[mesh->triangles[i][k]].normal);
            wrong += fabsf(sr_length(normal) - 1) > 1e-5f || sr_dot(normal, facing) < 0.9f * sr_length(facing);
        }
    }
    cr_assert_eq(wrong, 0, "%s", text);
    sr_arena_free(&arena);
    return sum;
}

Test(objects, solids_enclose_their_volumes)
{
    cr_assert_float_eq(measure("{box: [1, 2, 3], scale: t, position: [1, 2, 3]}").volume, 48, 1e-3);
    cr_assert_float_eq(measure("{sphere: 1}").volume, 4 * M_PI / 3, 0.01);
    const measures prism = measure("{polygon: {points: [[0, 0], [0, 2], [1, 2], [1, 1], [2, 1], [2, 0]], depth: 2}}");
    cr_assert_float_eq(prism.volume, 3 * 2, 1e-4);
    cr_assert_float_eq(prism.area, 2 * 3 + 8 * 2, 1e-4);
}

Test(objects, sheets_cover_their_areas)
{
    cr_assert_float_eq(measure("{plane: [3, 5]}").area, 15, 1e-4);
    cr_assert_float_eq(measure("{polygon: [[0, 0], [2, 2], [2, 0], [0, 2]]}").area, 2, 1e-4);
    cr_assert_float_eq(measure("{terrain: {size: [4, 6], height: 0}}").area, 24, 1e-3);
    cr_assert_gt(measure("terrain").area, 400);
}
