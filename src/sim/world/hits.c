#include "sim/world/hits.h"

#include "sim/world/triangles.h"

/* The broad phase: takes the moves into the object's frame, and finds those that meet its bounds. */
SR_INLINE void approach(const sr_obstacle *thing, const sr_movers *some, bool moves, sr_sweep *sweep)
{
    const float *radius = thing->response->radius + some->first;
    const sr_obstacle own = *thing;
    SR_EACH_LANE
    {
        sr_vec start = SR_LANE(some->from, i);
        if (moves)
            start = sr_madd(start, sr_obstacle_shift(&own, SR_LANE(some->start, i)), some->carried[i]);
        const sr_vec from = sr_unrotate(own.pose.rotation, sr_sub(start, own.pose.position));
        const sr_vec to = sr_unrotate(own.pose.rotation, sr_sub(SR_LANE(some->flight.end, i), own.pose.position));
        const float rounding = 2e-6f * (4 + own.remoteness + sr_vec_extent(from));
        const float skin = sr_max(rounding, 2e-6f * sr_vec_extent(to)), reach = skin + radius[i];
        const sr_vec apart =
            sr_vec_most(sr_sub(sr_vec_least(from, to), own.high), sr_sub(own.low, sr_vec_most(from, to)));
        SR_SET_LANE(sweep->from, i, from);
        SR_SET_LANE(sweep->to, i, to);
        sweep->skin[i] = skin;
        sweep->reach[i] = reach;
        sweep->grace[i] = rounding / 4 * (float)some->newborn[i];
        sweep->near[i] =
            some->active[i] & (sr_max(sr_max(apart.x, apart.y), apart.z) <= 2 * reach) & (sr_dot(to, to) < 1e24f);
    }
}

/* Keeps the hits that come sooner than those on the objects before. */
SR_INLINE void keep_nearest(const sr_course *all, int index, bool moves, const sr_sweep *sweep, sr_movers *some)
{
    const sr_obstacle own = all->obstacles[index];
    const sr_response *values = own.response;
    sr_contact *contact = &some->contact;
    const float tick_rate = all->tick_rate;
    const int first = some->first;
    SR_EACH_LANE
    {
        const float share = sweep->share[i];
        const int taken = sweep->near[i] & (share < some->share[i]);
        const sr_vec from = SR_LANE(some->from, i), end = SR_LANE(some->flight.end, i);
        const sr_vec normal = sr_rotate(own.pose.rotation, SR_LANE(sweep->normal, i));
        const sr_vec reached = sr_madd(from, sr_sub(end, from), share);
        sr_vec point = sr_madd(reached, normal, sweep->sunk[i]), velocity = {0};
        if (moves) {
            const sr_vec shift = sr_obstacle_shift(&own, SR_LANE(some->start, i));
            const float carried = some->carried[i] * (1 - share);
            point = sr_madd(point, shift, carried);
            velocity = sr_scale(sr_obstacle_shift(&own, sr_madd(reached, shift, carried - 1)), tick_rate);
        }
        sr_keep(some->share, i, taken, share);
        sr_keep_vector(contact->point, i, taken, point);
        sr_keep_vector(contact->normal, i, taken, normal);
        sr_keep_vector(contact->velocity, i, taken, velocity);
        sr_keep(contact->skin, i, taken, sweep->skin[i]);
        sr_keep(contact->bounce, i, taken, values->bounce[first + i]);
        sr_keep(contact->friction, i, taken, values->friction[first + i]);
        sr_keep(contact->scatter, i, taken, values->scatter[first + i]);
        sr_keep(some->stick, i, taken, values->stick[first + i]);
        sr_keep(some->die, i, taken, values->die[first + i]);
        some->obstacle[i] = sr_select_int(taken, index, some->obstacle[i]);
        contact->hit[i] |= taken;
    }
}

SR_PUBLIC_KERNEL(sr_find_hits, (const sr_course *all, sr_movers *restrict some, int round), (all, some, round))
{
    SR_EACH_LANE
    {
        some->share[i] = SR_MISS;
        some->contact.hit[i] = 0;
    }
    sr_sweep sweep;
    sweep.slack = round ? 0.25f : 0;
    for (int index = 0; index < all->count; index++) {
        const sr_obstacle *thing = &all->obstacles[index];
        if (!thing->present)
            continue;
        if (thing->moves)
            approach(thing, some, true, &sweep);
        else
            approach(thing, some, false, &sweep);
        if (!sr_any(sweep.near))
            continue;
        sweep.scale = thing->pose.scale;
        if (thing->object->triangles)
            sr_triangles_sweep(thing->object->triangles, &sweep);
        else
            thing->object->kind->sweep(thing->object, &sweep);
        SR_EACH_LANE
        {
            sweep.near[i] &= sweep.share[i] <= 1;
        }
        if (!sr_any(sweep.near))
            continue;
        if (thing->moves)
            keep_nearest(all, index, true, &sweep, some);
        else
            keep_nearest(all, index, false, &sweep, some);
    }
}
