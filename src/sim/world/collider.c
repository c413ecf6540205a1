/* An emitter's `collide`: its keys, and the objects that it names. */
#include "sim/world/collide.h"

#include "sim/world/bvh.h"

#include <stdlib.h>

#define FIELD(name) offsetof(sr_collider, name)

const sr_key sr_collider_keys[] = {
    {"with", SR_RAW, FIELD(with), .refers = "objects",
     .help = "an object's name, or a list; by default all that no other entry names"},
    {"bounce", SR_NUMBER, FIELD(bounce), SR_EACH_TICK, .preset = "0.5", .max = 10,
     .help = "the share of its speed into the surface that a particle leaves with"},
    {"friction", SR_NUMBER, FIELD(friction), SR_EACH_TICK, .preset = "0", .max = 100,
     .help = "the coefficient of friction: 0 is ice, and 1 holds on a slope of 45 degrees"},
    {"scatter", SR_NUMBER, FIELD(scatter), SR_EACH_TICK, .preset = "0", .max = 1,
     .help = "how rough the surface is: 0 bounces like a mirror, 1 in any direction"},
    {"radius", SR_NUMBER, FIELD(radius), SR_EACH_TICK, .unit = "m", .preset = "0", .presence_counts = true, .max = 1e6,
     .help = "how far a particle's middle stays from the surface; with `separate`, by default its radius"},
    {"stick", SR_NUMBER, FIELD(stick), SR_EACH_TICK, .preset = "false", .max = 1,
     .help = "true, or the chance, that a particle stays where it hits and moves with the object"},
    {"die", SR_NUMBER, FIELD(die), SR_EACH_TICK, .preset = "false", .presence_counts = true, .max = 1,
     .help = "true, or the chance, that a particle dies where it hits"},
    {"kill", SR_RAW, FIELD(kill), .help = "another name for `die`"},
    {0},
};

enum { DIE_KEY = 6 };

typedef struct {
    const sr_effect *effect;
    const char *who; /* collides */
    sr_arena *arena;
    bool *taken; /* for each object */
    sr_error *error;
} name_resolver;

/* Only what particles can hit is indexed, and objects that show one model share its index. */
static void take(const name_resolver *job, sr_collider *collider, size_t index)
{
    sr_object *const *objects = job->effect->objects, *object = objects[index];
    for (size_t i = 0; object->mesh && !object->bvh && i < job->effect->object_count; i++)
        object->bvh = objects[i]->mesh == object->mesh ? objects[i]->bvh : NULL;
    if (object->mesh && !object->bvh)
        object->bvh = sr_bvh_build(job->arena, object->mesh);
    job->taken[index] = true;
    collider->objects[collider->object_count++] = object;
}

static bool take_named(const name_resolver *job, sr_collider *collider, sr_scoped name)
{
    if (!sr_resolve(&name, job->error))
        return false;
    const sr_node *node = name.node;
    sr_suggestion suggestion = {.typed = node->text};
    const size_t index = sr_effect_find_object(job->effect, &suggestion);
    if (node->kind != SR_SCALAR) /* most likely an entry whose keys are all mistyped, which this reports */
        return sr_bind(sr_collider_keys + 1, &(sr_collider){0}, name, "\"collide\"", "", job->error) &&
               sr_fail(job->error, SR_BAD_INPUT, node->where, "\"with\" takes an object's name, or a list of names");
    if (index == job->effect->object_count)
        return sr_fail(job->error, SR_BAD_INPUT, node->where, "%s collides with \"%s\", which is not in \"objects\"%s",
                       job->who, node->text, sr_suggestion_hint(&suggestion));
    if (job->taken[index])
        return sr_fail(job->error, SR_BAD_INPUT, node->where, "%s collides with \"%s\" twice; keep one", job->who,
                       node->text);
    take(job, collider, index);
    return true;
}

/* A word such as `all`, unless an object bears that name. */
static bool says(const name_resolver *job, const sr_node *with, const char *word, const char *other)
{
    return with && (strcasecmp(with->text, word) == 0 || strcasecmp(with->text, other) == 0) &&
           sr_effect_find_object(job->effect, &(sr_suggestion){with->text}) == job->effect->object_count;
}

static bool wants_the_rest(const name_resolver *job, const sr_node *with)
{
    return sr_node_is_empty(with) || says(job, with, "all", "true");
}

static bool take_listed(const name_resolver *job, sr_collider *collider)
{
    const sr_node *with = collider->with.node;
    if (wants_the_rest(job, with) || says(job, with, "none", "false"))
        return true;
    const size_t count = with->kind == SR_LIST ? with->count : 1;
    collider->objects = sr_arena_alloc(job->arena, count, sizeof(sr_object *));
    for (size_t i = 0; i < count; i++)
        if (!take_named(job, collider,
                        (sr_scoped){with->kind == SR_LIST ? with->items[i] : with, collider->with.scope}))
            return false;
    return true;
}

static bool take_the_rest(const name_resolver *job, sr_collider *collider, sr_where where)
{
    collider->objects = sr_arena_alloc(job->arena, job->effect->object_count, sizeof(sr_object *));
    for (size_t i = 0; i < job->effect->object_count; i++)
        if (!job->taken[i])
            take(job, collider, i);
    return collider->object_count ||
           sr_fail(job->error, SR_BAD_INPUT, where, "%s has nothing to collide with here: %s", job->who,
                   job->effect->object_count ? "its other entries take every object" : "the scene has no \"objects\"");
}

static bool read_kill(sr_collider *collider, const sr_node *entry, sr_error *error)
{
    if (collider->kill.node && sr_node_get(entry, "die"))
        return sr_fail(error, SR_BAD_INPUT, collider->kill.node->where, "give \"die\" or \"kill\", not both");
    return !collider->kill.node || sr_bind_key(&sr_collider_keys[DIE_KEY], &collider->die, collider->kill,
                                               "\"collide\"", "collide.kill", error);
}

bool sr_colliders_prepare(sr_emitter *emitter, const sr_effect *effect, sr_error *error)
{
    const size_t count = emitter->colliders.count;
    if (!count)
        return true;
    sr_collider *colliders = emitter->colliders.items;
    const sr_scoped *sources = emitter->colliders.sources;
    sr_arena *arena = sources->scope->arena;
    const name_resolver job = {effect, sr_arena_printf(arena, "emitter \"%s\"", emitter->name), arena,
                               sr_alloc(effect->object_count, sizeof(bool)), error};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_kill(&colliders[i], sources[i].node, error) && take_listed(&job, &colliders[i]);
    for (size_t i = 0; ok && i < count; i++) {
        if (wants_the_rest(&job, colliders[i].with.node))
            ok = take_the_rest(&job, &colliders[i], sources[i].node->where);
        emitter->tick_reads |= sr_keys_read(sr_collider_keys, &colliders[i]);
    }
    free(job.taken);
    return ok;
}

bool sr_collider_find_objects(sr_collider *collider, const sr_effect *effect, const char *who, sr_error *error)
{
    const sr_node *with = collider->with.node;
    const name_resolver job = {effect, who, collider->with.scope->arena, sr_alloc(effect->object_count, sizeof(bool)),
                               error};
    const bool ok =
        take_listed(&job, collider) && (!wants_the_rest(&job, with) || take_the_rest(&job, collider, with->where));
    free(job.taken);
    return ok;
}
