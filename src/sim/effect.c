#include "sim/effect.h"

#include "sim/world/object.h"

#include <string.h>

size_t sr_effect_find_object(const sr_effect *effect, sr_suggestion *name)
{
    for (size_t i = 0; i < effect->object_count; i++)
        if (strcmp(effect->objects[i]->name, name->typed) == 0)
            return i;
    for (size_t i = 0; i < effect->object_count; i++)
        sr_suggest(name, effect->objects[i]->name);
    return effect->object_count;
}

double sr_instance_time(const sr_effect_instance *instance, double seconds)
{
    return (sr_clock_read(instance->clock, seconds + instance->ahead) - instance->at) * instance->pace;
}

double sr_instance_when(const sr_effect_instance *instance, double own_seconds)
{
    return sr_clock_when(instance->clock, instance->at + own_seconds / instance->pace) - instance->ahead;
}

double sr_instance_begin(const sr_effect_instance *instance)
{
    return fmax(sr_instance_when(instance, 0), instance->shown_from - instance->ahead);
}

double sr_instance_end(const sr_effect_instance *instance)
{
    double end = 0;
    for (size_t i = 0; i < instance->effect->emitter_count; i++) {
        const sr_emitter *emitter = instance->effect->emitters[i];
        const double last = fmin(sr_emitter_last_birth(emitter), instance->last_birth);
        if (last >= 0)
            end = fmax(end, last + emitter->family_life);
    }
    return instance->dissolve.out ? instance->dissolve.from + instance->dissolve.seconds
                                  : sr_instance_when(instance, end);
}

float sr_instance_faded(const sr_effect_instance *instance, double seconds)
{
    if (instance->dissolve.seconds == 0)
        return 0;
    const float done = sr_smoothstep((float)((seconds - instance->dissolve.from) / instance->dissolve.seconds));
    return instance->dissolve.out ? done : 1 - done;
}
