/* When the lights and objects of each showing are there. */
#include "load/loaded.h"

/* A cue's lights go out when it is stopped or, if particles are all it has, when the last of them dies. */
static double end_of(const sr_effect_instance *showing)
{
    const sr_document *document = sr_document_of(showing);
    const double stop = isfinite(showing->last_birth) ? sr_instance_when(showing, showing->last_birth) : INFINITY;
    return document->emitters.count && !document->cue_count ? fmin(stop, sr_instance_end(showing)) : stop;
}

/* What a loop's end cuts off comes round again at its start. */
static bool visit_cued(sr_scene *scene, const sr_effect_instance *showing, sr_appear *appear, void *context)
{
    const double instant = 1e-9; /* more than sums of seconds round by */
    const double begin = sr_instance_begin(showing) - instant, end = end_of(showing) - instant;
    const double period = scene->draw_scene.camera.period, from = scene->top->clock.start;
    if (period == 0 || !isfinite(end - begin))
        return appear(context, showing, begin, end);
    const double first = floor((begin + instant - from) / period);
    for (int i = 0; (first + i) * period < end - from && i < SR_MAX_SHOWINGS; i++) {
        sr_effect_instance *copy = sr_arena_copy(scene->arena, showing, sizeof *showing);
        copy->ahead = (first + i) * period;
        if (!appear(context, copy, begin - copy->ahead, end - copy->ahead))
            return false;
    }
    return true;
}

bool sr_each_appearance(sr_scene *scene, sr_appear *appear, void *context)
{
    bool more = appear(context, scene->showings.items, -INFINITY, INFINITY);
    for (size_t i = 1; more && i < scene->showings.count; i++) {
        const sr_document *document = sr_document_of(&scene->showings.items[i]);
        if (document->lights.count || document->objects.count)
            more = visit_cued(scene, &scene->showings.items[i], appear, context);
    }
    return more;
}
