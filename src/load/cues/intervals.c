#include "load/cues/intervals.h"

#include "load/document.h"

/* A cue's lights go out when it is stopped or, if particles are all it has, when the last of them dies. */
static double end_of(const sr_effect_instance *instance)
{
    const sr_document *document = sr_document_of(instance);
    const double stop = isfinite(instance->last_birth) ? sr_instance_when(instance, instance->last_birth) : INFINITY;
    return document->emitters.count && !document->cue_count ? fmin(stop, sr_instance_end(instance)) : stop;
}

/* What a loop's end cuts off comes round again at its start. */
static bool visit_cued(const sr_scene *scene, const sr_effect_instance *instance, sr_interval_visitor *visit,
                       void *context)
{
    const double instant = 1e-9; /* more than sums of seconds round by */
    const double begin = sr_instance_begin(instance) - instant, end = end_of(instance) - instant;
    const double period = scene->draw_scene.camera.period, from = scene->clock->start;
    if (period == 0 || !isfinite(end - begin))
        return visit(context, instance, begin, end);
    const double first = floor((begin + instant - from) / period);
    for (int i = 0; (first + i) * period < end - from && i < SR_MAX_INSTANCES; i++) {
        sr_effect_instance *copy = sr_arena_copy(scene->arena, instance, sizeof *instance);
        copy->ahead = (first + i) * period;
        if (!visit(context, copy, begin - copy->ahead, end - copy->ahead))
            return false;
    }
    return true;
}

void sr_each_interval(const sr_scene *scene, sr_interval_visitor *visit, void *context)
{
    bool more = visit(context, scene->instances.items, -INFINITY, INFINITY);
    for (size_t i = 1; more && i < scene->instances.count; i++) {
        const sr_document *document = sr_document_of(&scene->instances.items[i]);
        if (document->lights.count || document->objects.count)
            more = visit_cued(scene, &scene->instances.items[i], visit, context);
    }
}
