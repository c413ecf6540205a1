#include "sim/neighbour/prepare.h"

#include "sim/force/flock.h"
#include "sim/force/force.h"

static bool refuse_local(const sr_emitter *emitter, const sr_chosen *force, const char *what, sr_error *error)
{
    return emitter->space != SR_LOCAL_SPACE ||
           sr_fail(error, SR_BAD_INPUT, force->where,
                   "emitter \"%s\" is in local space, so it cannot %s; use inherit_velocity instead", emitter->name,
                   what);
}

static bool prepare_flock(sr_emitter *emitter, const sr_effect *effect, const sr_chosen *force, sr_error *error)
{
    sr_flock *flock = force->settings;
    if (emitter->flock_count == SR_MAX_FLOCKS)
        return sr_fail(error, SR_BAD_INPUT, force->where, "emitter \"%s\" passes the limit of %d flock forces",
                       emitter->name, SR_MAX_FLOCKS);
    flock->rank = emitter->flock_count;
    emitter->flocks[emitter->flock_count++] = force;
    if (flock->with.count && !refuse_local(emitter, force, "flock with other emitters", error))
        return false;
    sr_collider *avoided = &flock->avoid.collider;
    return !avoided->with.node ||
           (refuse_local(emitter, force, "avoid the world's objects", error) &&
            sr_collider_find_objects(avoided, effect,
                                     sr_arena_printf(avoided->with.scope->arena, "the flock of \"%s\"", emitter->name),
                                     error));
}

static bool prepare_separate(sr_emitter *emitter, const sr_chosen *force, sr_error *error)
{
    if (emitter->separate)
        return sr_fail(error, SR_BAD_INPUT, force->where, "emitter \"%s\" has \"separate\" twice; keep one",
                       emitter->name);
    emitter->separate = force;
    sr_collider *colliders = emitter->colliders.items;
    for (size_t i = 0; i < emitter->colliders.count; i++)
        if (!sr_node_get(emitter->colliders.sources[i].node, "radius"))
            colliders[i].radius = ((const sr_separate *)force->settings)->radius;
    return refuse_local(emitter, force, "separate", error);
}

bool sr_neighbours_prepare(sr_emitter *emitter, const sr_effect *effect, sr_error *error)
{
    const sr_chosen *forces = emitter->forces.items;
    for (const sr_chosen *force = forces; force < forces + emitter->forces.count; force++)
        if ((force->kind == &sr_force_flock.kind && !prepare_flock(emitter, effect, force, error)) ||
            (force->kind == &sr_force_separate.kind && !prepare_separate(emitter, force, error)))
            return false;
    emitter->interacts = emitter->flock_count || emitter->separate;
    return true;
}
