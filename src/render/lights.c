/* Joins every document's lights, in each of its showings, into the scene's rig. */
#include "render/loaded.h"

#include <stdlib.h>

enum { MOST_FIXTURES = 1000 * 1000 };

typedef SR_ARRAY(sr_fixture) fixtures;

bool sr_lights_load(sr_scene *scene, const sr_document *document, sr_error *error)
{
    for (size_t i = 0; i < document->lights.count; i++)
        if (!sr_light_check((const sr_light *)document->lights.items + i, document->lights.sources[i].node, error))
            return false;
    scene->scenery.rig.lit |= document->lights.count > 0;
    return true;
}

sr_inputs sr_lights_admit(sr_scene *scene, sr_shine *shine)
{
    if (!shine->intensity.width && (shine->color.width || shine->reach.width || shine->radius.width))
        shine->intensity = (sr_value){1, .low = {1}, .high = {1}};
    scene->scenery.rig.lit |= sr_shines(shine);
    return sr_shines(shine) ? SR_READS_VECTOR(SR_IN_ORIGIN) : 0;
}

/* A cue's lights go out when it is stopped or, if particles are all it has, when the last of them dies. */
static double lights_out(const sr_performance *showing)
{
    const sr_document *document = sr_document_of(showing);
    const double stop = isfinite(showing->last_birth) ? sr_performance_when(showing, showing->last_birth) : INFINITY;
    return document->emitters.count && !document->cue_count ? fmin(stop, sr_performance_end(showing)) : stop;
}

static void hang(fixtures *hung, const sr_performance *performance, double begin, double end)
{
    const double instant = 1e-9; /* more than sums of seconds round by */
    const sr_items *lights = &sr_document_of(performance)->lights;
    for (size_t i = 0; i < lights->count; i++) {
        const sr_light *light = (const sr_light *)lights->items + i;
        if (light->on)
            SR_PUSH(*hung,
                    (sr_fixture){light, performance, sr_hash_text(performance->seed, lights->sources[i].node->key),
                                 begin - instant, end - instant});
    }
}

/* What a loop's end cuts off comes round again at its start. */
static void hang_cued(sr_scene *scene, fixtures *hung, const sr_performance *showing)
{
    const double begin = sr_performance_begin(showing), end = lights_out(showing);
    const double period = scene->scenery.camera.period, from = scene->top->clock.start;
    if (period == 0 || !isfinite(end - begin)) {
        hang(hung, showing, begin, end);
        return;
    }
    const double first = floor((begin - from) / period);
    for (int i = 0; (first + i) * period < end - from && i < MOST_FIXTURES && hung->count <= MOST_FIXTURES; i++) {
        sr_performance *copy = sr_arena_copy(scene->arena, showing, sizeof *showing);
        copy->ahead = (first + i) * period;
        hang(hung, copy, begin - copy->ahead, end - copy->ahead);
    }
}

bool sr_lights_rig(sr_scene *scene, sr_error *error)
{
    sr_rig *rig = &scene->scenery.rig;
    rig->shines = sr_arena_alloc(scene->arena, scene->actors.count, sizeof(sr_shine *));
    for (size_t i = 0; i < scene->actors.count; i++)
        rig->shines[i] = &scene->actors.items[i]->shine;

    fixtures hung = {0};
    SR_RESERVE(hung, 1);
    hang(&hung, scene->showings.items, -INFINITY, INFINITY);
    for (size_t i = 1; i < scene->showings.count && hung.count <= MOST_FIXTURES; i++)
        if (sr_document_of(&scene->showings.items[i])->lights.count)
            hang_cued(scene, &hung, &scene->showings.items[i]);
    sr_arena_adopt(scene->arena, hung.items, free);
    rig->fixtures = hung.items;
    rig->fixture_count = hung.count;
    return hung.count <= MOST_FIXTURES ||
           sr_fail(error, SR_BAD_INPUT, hung.items[MOST_FIXTURES].light->shine.color.where,
                   "with their repeats, cues pass the limit of %d lights", MOST_FIXTURES);
}
