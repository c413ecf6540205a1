/* An effect is a set of emitters; an instance plays it once, with its own clock, place and seed. */
#pragma once

#include "base/hash.h"
#include "base/text.h"
#include "sim/clock.h"
#include "sim/emitter.h"

typedef struct {
    sr_emitter **emitters;
    size_t emitter_count;
    size_t *parents_first; /* indices of emitters */
    size_t *ranks;         /* of each, in drawing order across the whole scene; set by whoever joins the effects */
    int tick_rate;
    struct sr_object **objects; /* loaded before any emitter is */
    size_t object_count;
    struct sr_gas **gases; /* and then these */
    size_t gas_count;
    bool has_stepped;         /* emitters */
    bool interacts;           /* some emitter does */
    bool interaction_audible; /* one of those makes a sound */
    bool follows_clip;        /* what is stepped has a value on the clip's clock. Set only if there is a cache */
    bool gases_audible;       /* they carry something that makes a sound */
    uint64_t
        state_key; /* a hash of the build and of all that shapes those emitters and the gases, if there is a cache */
} sr_effect;

/* The index of the object called name->typed, or else their count; `name` then holds the closest. */
size_t sr_effect_find_object(const sr_effect *effect, sr_suggestion *name);

/* Once every emitter is prepared: joins events to the emitters that they name. They may be copies of emitters
 * that another effect has resolved. */
bool sr_effect_resolve(sr_effect *effect, sr_arena *arena, sr_error *error);

typedef struct {
    const sr_effect *effect;
    uint32_t seed;
    double at, pace;   /* its clock reads (scene time - at) * pace */
    double last_birth; /* on its clock: rates and bursts end here at the latest */
    sr_vec position;
    sr_basis rotation; /* aims its emitters; forces keep pointing where they did */
    float scale;
    bool flipped;             /* its y runs against the scene's */
    const sr_clock *clock;    /* under a speed ramp: takes the place of scene time in its clock */
    double ahead;             /* of a loop's copy: is added to scene time before all else */
    float period;             /* on its clock, if its births run all the way round a loop; else 0 */
    double shown_from;        /* hides it until this scene time, though its clock may have started */
    const char *name;         /* goes before its emitters' names */
    const struct sr_cue *cue; /* that made it, or NULL; the simulation does not read it */
    /* A loop of a gas that never stops is two copies, and one dissolves into the other. In scene time. */
    struct {
        double from, seconds; /* the second is 0 for any other instance */
        bool out;
    } dissolve;
    const sr_clip_clock *clip;
} sr_effect_instance;

/* From scene time to its own clock, and back. */
double sr_instance_time(const sr_effect_instance *instance, double seconds);
double sr_instance_when(const sr_effect_instance *instance, double own_seconds);
/* The scene time from which it can be seen. */
double sr_instance_begin(const sr_effect_instance *instance);

/* The scene time by which its last particle is dead, or infinity. */
double sr_instance_end(const sr_effect_instance *instance);

/* The share of it that a dissolve hides. */
float sr_instance_faded(const sr_effect_instance *instance, double seconds);

static inline sr_instant sr_instance_instant(const sr_effect_instance *instance, double own_seconds, uint32_t key)
{
    return (sr_instant){own_seconds, instance->seed, key, instance->period, .clip = instance->clip};
}

/* A vector and a point of its own space, as the scene has them. */
static inline sr_vec sr_instance_vector(const sr_effect_instance *instance, sr_vec own)
{
    return sr_mul(sr_rotate(instance->rotation, own), (sr_vec){1, instance->flipped ? -1 : 1, 1});
}

static inline sr_vec sr_instance_point(const sr_effect_instance *instance, sr_vec own)
{
    return sr_madd(instance->position, sr_instance_vector(instance, own), instance->scale);
}

/* One emitter in one instance. */
typedef struct {
    const sr_emitter *emitter;
    const sr_effect_instance *instance;
    uint32_t key; /* behind every random number of its own and of its particles */
    float tick_rate;
    size_t rank;
    const struct sr_gas_state *gases;   /* of its system, while it is being stepped */
    const struct sr_pairings *pairings; /* of its particles with their targets, likewise */
} sr_source;

static inline sr_source sr_source_of(const sr_effect_instance *instance, const sr_emitter *emitter)
{
    return (sr_source){emitter, instance, sr_hash_text(instance->seed, emitter->name),
                       (float)instance->effect->tick_rate, instance->effect->ranks[emitter->index]};
}
