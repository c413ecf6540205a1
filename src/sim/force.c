#include "sim/force.h"

const sr_kind *const sr_forces[] = {
    &sr_force_gravity.kind,    &sr_force_drag.kind,       &sr_force_radial.kind,
    &sr_force_tangential.kind, &sr_force_turbulence.kind, NULL,
};

SR_KERNEL(clear, (sr_push * push, int lanes), (push, lanes))
{
    for (int i = 0; i < lanes; i++)
        push->acceleration[0][i] = push->acceleration[1][i] = push->acceleration[2][i] = push->drag[i] = 0;
}

void sr_forces_sum(const sr_items *forces, const sr_motion *motion, sr_push *push)
{
    clear(push, motion->block.lanes);
    const sr_chosen *chosen = forces->items;
    for (size_t i = 0; i < forces->count; i++)
        ((const sr_force_kind *)chosen[i].kind)->add(chosen[i].settings, motion, push);
}

const sr_key sr_force_limit_keys[] = {{0}};

bool sr_forces_prepare(sr_items *forces, sr_inputs *reads, bool *drags, sr_error *error)
{
    (void)error;
    const sr_chosen *chosen = forces->items;
    for (size_t i = 0; i < forces->count; i++) {
        const sr_force_kind *kind = (const sr_force_kind *)chosen[i].kind;
        *reads |= kind->reads | sr_keys_read(kind->kind.keys, chosen[i].settings);
        *drags |= kind->drags;
    }
    return true;
}

void sr_forces_limit(const sr_items *forces, const sr_motion *motion, sr_lanes *velocity)
{
    (void)forces, (void)motion, (void)velocity;
}
