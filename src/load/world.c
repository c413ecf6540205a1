/* Joins every document's objects, in each of its showings, and the scene's sky and fog into its world. */
#include "load/loaded.h"

#include <stdlib.h>

enum { MOST_PLACEMENTS = 1000 * 1000 };

typedef SR_ARRAY(sr_placement) placements;

static bool place(void *context, const sr_effect_instance *instance, double begin, double end)
{
    placements *placed = context;
    for (size_t i = 0; i < instance->effect->object_count; i++) {
        const sr_prop *prop = (const sr_prop *)instance->effect->objects[i];
        if (prop->draw_mesh)
            SR_PUSH(*placed, (sr_placement){prop, instance, begin, end});
    }
    return placed->count <= MOST_PLACEMENTS;
}

bool sr_world_build(sr_scene *scene, bool bare, sr_error *error)
{
    const sr_document *top = scene->top;
    placements placed = {0};
    SR_RESERVE(placed, 1);
    const bool within_limit = sr_each_appearance(scene, place, &placed);
    sr_arena_adopt(scene->arena, placed.items, free);
    if (!within_limit)
        return sr_fail(error, SR_BAD_INPUT, placed.items[MOST_PLACEMENTS].prop->object.position.where,
                       "with their repeats, cues pass the limit of %d objects", MOST_PLACEMENTS);
    bool needed = placed.count || top->sky.top.width || top->sky.horizon.width || top->sky.bottom.width ||
                  !sr_value_is(&top->fog.density, 0);
    for (size_t i = 0; i < scene->actors.count; i++)
        needed = needed || scene->actors.items[i]->look.figure == &sr_figure_model;
    const sr_world world = {top->sky, top->fog, bare, placed.items, placed.count};
    scene->draw_scene.world = needed ? sr_arena_copy(scene->arena, &world, sizeof world) : NULL;
    return true;
}
