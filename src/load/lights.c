/* Joins every document's lights, in each of its showings, into the scene's rig. */
#include "load/loaded.h"

#include <stdlib.h>

enum { MOST_FIXTURES = 1000 * 1000 };

typedef SR_ARRAY(sr_light_instance) light_instances;

bool sr_lights_load(sr_scene *scene, const sr_document *document, sr_error *error)
{
    for (size_t i = 0; i < document->lights.count; i++)
        if (!sr_light_check((const sr_light *)document->lights.items + i, document->lights.sources[i].node, error))
            return false;
    scene->draw_scene.rig.lit |= document->lights.count > 0;
    return true;
}

sr_inputs sr_lights_admit(sr_scene *scene, sr_emission *emission)
{
    if (!emission->intensity.width && (emission->color.width || emission->reach.width || emission->radius.width))
        emission->intensity = (sr_value){1, .low = {1}, .high = {1}};
    scene->draw_scene.rig.lit |= sr_emits_light(emission);
    return sr_emits_light(emission) ? SR_READS_VECTOR(SR_IN_ORIGIN) : 0;
}

static bool hang(void *context, const sr_effect_instance *instance, double begin, double end)
{
    light_instances *hung = context;
    const sr_items *lights = &sr_document_of(instance)->lights;
    for (size_t i = 0; i < lights->count; i++) {
        const sr_light *light = (const sr_light *)lights->items + i;
        if (light->on)
            SR_PUSH(*hung, (sr_light_instance){light, instance,
                                               sr_hash_text(instance->seed, lights->sources[i].node->key), begin, end});
    }
    return hung->count <= MOST_FIXTURES;
}

bool sr_lights_rig(sr_scene *scene, sr_error *error)
{
    sr_rig *rig = &scene->draw_scene.rig;
    rig->emissions = sr_arena_alloc(scene->arena, scene->actors.count, sizeof(sr_emission *));
    for (size_t i = 0; i < scene->actors.count; i++)
        rig->emissions[i] = &scene->actors.items[i]->emission;

    light_instances hung = {0};
    SR_RESERVE(hung, 1);
    const bool within_limit = sr_each_appearance(scene, hang, &hung);
    sr_arena_adopt(scene->arena, hung.items, free);
    rig->light_instances = hung.items;
    rig->light_instance_count = hung.count;
    return within_limit || sr_fail(error, SR_BAD_INPUT, hung.items[MOST_FIXTURES].light->emission.color.where,
                                   "with their repeats, cues pass the limit of %d lights", MOST_FIXTURES);
}
