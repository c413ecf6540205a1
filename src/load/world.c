/* Joins the lights and objects of every instance, and the scene's sky and fog, into what is drawn. */
#include "load/loader.h"

#include "load/cues/intervals.h"

#include <stdlib.h>

enum { MOST_LIGHTS = 1000 * 1000, MOST_OBJECTS = 1000 * 1000 };

typedef struct {
    SR_ARRAY(sr_light_instance) lights;
    SR_ARRAY(sr_placement) objects;
} contents;

static bool add_instance(void *context, const sr_effect_instance *instance, double begin, double end)
{
    contents *all = context;
    const sr_items *lights = &sr_document_of(instance)->lights;
    for (size_t i = 0; i < lights->count; i++) {
        const sr_light *light = (const sr_light *)lights->items + i;
        const uint32_t key = sr_hash_text(instance->seed, lights->sources[i].node->key);
        if (light->on)
            SR_PUSH(all->lights, (sr_light_instance){light, instance, key, begin, end});
    }
    for (size_t i = 0; i < instance->effect->object_count; i++) {
        const sr_prop *prop = (const sr_prop *)instance->effect->objects[i];
        if (prop->draw_mesh)
            SR_PUSH(all->objects, (sr_placement){prop, instance, begin, end});
    }
    return all->lights.count <= MOST_LIGHTS && all->objects.count <= MOST_OBJECTS;
}

bool sr_world_build(const sr_loader *loader, bool bare, sr_error *error)
{
    contents all = {0};
    SR_RESERVE(all.lights, 1);
    SR_RESERVE(all.objects, 1);
    sr_each_interval(loader->scene, add_instance, &all);
    sr_arena_adopt(loader->arena, all.lights.items, free);
    sr_arena_adopt(loader->arena, all.objects.items, free);
    if (all.lights.count > MOST_LIGHTS)
        return sr_fail(error, SR_BAD_INPUT, all.lights.items[MOST_LIGHTS].light->emission.color.where,
                       "with their repeats, cues pass the limit of %d lights", MOST_LIGHTS);
    if (all.objects.count > MOST_OBJECTS)
        return sr_fail(error, SR_BAD_INPUT, all.objects.items[MOST_OBJECTS].prop->object.position.where,
                       "with their repeats, cues pass the limit of %d objects", MOST_OBJECTS);

    sr_draw_scene *draw_scene = &loader->scene->draw_scene;
    draw_scene->rig.light_instances = all.lights.items;
    draw_scene->rig.light_instance_count = all.lights.count;
    const sr_document *top = loader->scene->top;
    bool needed = all.objects.count || top->sky.top.width || top->sky.horizon.width || top->sky.bottom.width ||
                  !sr_value_is(&top->fog.density, 0);
    for (size_t i = 0; i < draw_scene->look_count; i++)
        needed = needed || draw_scene->looks[i]->figure == &sr_figure_model;
    const sr_world world = {top->sky, top->fog, bare, all.objects.items, all.objects.count};
    draw_scene->world = needed ? sr_arena_copy(loader->arena, &world, sizeof world) : NULL;
    return true;
}
