/* When the last particle of an instance, or of a scene, dies. */
#include "load/cues/expand.h"

#include "sim/event/event.h"
#include "sim/sim.h"

/* A family that may still spawn is followed for this long after its last birth, in its own seconds. */
enum { LONGEST_FOLLOWED = 3600 };

static bool has_children(const sr_emitter *emitter)
{
    const sr_event *events = emitter->events.items;
    for (size_t i = 0; i < emitter->events.count; i++)
        if (events[i].child || events[i].successor)
            return true;
    return false;
}

/* The most time that a particle has left, and its emitter. `parents` receives the same for those that spawn. */
static float longest_left(const sr_sim *sim, float *parents, const sr_emitter **longest_lived)
{
    size_t count = 0;
    const sr_slice *slices = sr_sim_slices(sim, &count);
    float longest = *parents = 0;
    for (const sr_slice *slice = slices; slice < slices + count; slice++) {
        sr_sample sample;
        sr_slice_count_alive(slice, &sample);
        const float *life = sr_batch_read(slice->batch, SR_IN_LIFE);
        float own = 0;
        for (int i = 0; i < slice->batch->count; i++)
            own = sample.shown[i] > 0 ? sr_max(own, life[i] - sample.age[i]) : own;
        *longest_lived = own > longest ? slice->source->emitter : *longest_lived;
        longest = sr_max(longest, own);
        *parents = has_children(slice->source->emitter) ? sr_max(*parents, own) : *parents;
    }
    return longest;
}

bool sr_instance_last_death(const sr_effect_instance *instance, double *end, const sr_emitter **longest_lived,
                            sr_error *error)
{
    double last_birth = 0, bound = 0, linger = 0;
    *longest_lived = NULL;
    for (size_t i = 0; i < instance->effect->emitter_count; i++) {
        const sr_emitter *emitter = instance->effect->emitters[i];
        const double last = fmin(sr_emitter_births_end(emitter), instance->last_birth);
        last_birth = fmax(last_birth, last);
        linger = fmax(linger, emitter->feed.gas ? emitter->feed.gas->linger : 0);
        if (last >= 0 && last + emitter->family_life > bound) {
            bound = last + emitter->family_life;
            *longest_lived = emitter;
        }
    }
    *end = sr_instance_when(instance, bound);
    if (!*longest_lived || isfinite(bound) || isinf(linger) || !(last_birth < SR_MAX_SECONDS - LONGEST_FOLLOWED) ||
        isinf((*longest_lived)->life.low[0]))
        return true;

    /* On its own clock, and visible from its start. */
    sr_effect_instance alone = *instance;
    alone.clock = NULL, alone.at = alone.ahead = 0, alone.pace = 1, alone.shown_from = -INFINITY;
    sr_sim *sim = sr_sim_new(&alone, 1, (sr_sim_options){0}, NULL);
    const double tick = 1.0 / instance->effect->tick_rate;
    bool ok = true;
    for (double now = last_birth + tick; now <= last_birth + LONGEST_FOLLOWED && (ok = sr_sim_seek(sim, now, error));) {
        float parents = 0;
        const float left = longest_left(sim, &parents, longest_lived);
        if (parents == 0 || isinf(left)) {
            *end = sr_instance_when(instance, now + left + linger);
            break;
        }
        now += parents + tick;
    }
    sr_sim_free(&sim);
    return ok;
}

double sr_cues_end(const sr_scene *scene)
{
    double end = scene->top->endless ? INFINITY : 0;
    for (size_t i = 0; isfinite(end) && i < scene->instances.count; i++)
        end = fmax(end, sr_instance_end(&scene->instances.items[i]));
    return end;
}

bool sr_cues_repeat_for_ever(const sr_scene *scene)
{
    for (size_t i = 0; i < scene->instances.count; i++) {
        const sr_document *document = sr_document_of(&scene->instances.items[i]);
        for (size_t cue = 0; cue < document->cue_count; cue++)
            if (document->cues[cue].repeat < 0)
                return true;
    }
    return false;
}
