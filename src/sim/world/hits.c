#include "sim/world/hits.h"

#include "sim/world/bvh.h"

/* A move in an object's frame. */
typedef struct {
    sr_vec from, to;
    float rounding, skin, reach;
    int near; /* it meets the object's bounds */
} local_move;

SR_INLINE local_move localise(const sr_obstacle *obstacle, sr_vec start, sr_vec end, float radius)
{
    const sr_vec from = sr_unrotate(obstacle->pose.rotation, sr_sub(start, obstacle->pose.position));
    const sr_vec to = sr_unrotate(obstacle->pose.rotation, sr_sub(end, obstacle->pose.position));
    const float rounding = 2e-6f * (4 + obstacle->remoteness + sr_vec_extent(from));
    const float skin = sr_max(rounding, 2e-6f * sr_vec_extent(to)), reach = skin + radius;
    const sr_vec apart =
        sr_vec_max(sr_sub(sr_vec_min(from, to), obstacle->high), sr_sub(obstacle->low, sr_vec_max(from, to)));
    const int near = (sr_max(sr_max(apart.x, apart.y), apart.z) <= 2 * reach) & (sr_dot(to, to) < 1e24f);
    return (local_move){from, to, rounding, skin, reach, near};
}

SR_INLINE void mark_near(const sr_obstacle *obstacle, bool moves, const sr_batch *batch, const float *seconds,
                         float tick_rate, int32_t *restrict near)
{
    const sr_lanes *earlier = sr_batch_vector(batch, SR_EARLIER_POSITION),
                   *end = sr_batch_vector(batch, SR_IN_POSITION);
    const float *radius = obstacle->collider->radius;
    const sr_obstacle own = *obstacle;
    const int lanes = sr_lanes_for(batch->count);
    SR_INDEPENDENT
    for (int i = 0; i < lanes; i++) {
        sr_vec start = SR_LANE(earlier, i);
        if (moves)
            start = sr_madd(start, sr_obstacle_shift(&own, start), seconds[i] * tick_rate);
        near[i] |= (seconds[i] > 0) & localise(&own, start, SR_LANE(end, i), radius[i]).near;
    }
}

SR_PUBLIC_KERNEL(sr_mark_near, (const sr_obstacles *scene, const sr_batch *batch, const float *seconds, int32_t *near),
                 (scene, batch, seconds, near))
{
    for (const sr_obstacle *obstacle = scene->obstacles; obstacle < scene->obstacles + scene->count; obstacle++)
        if (obstacle->moves)
            mark_near(obstacle, true, batch, seconds, scene->tick_rate, near);
        else if (obstacle->present)
            mark_near(obstacle, false, batch, seconds, scene->tick_rate, near);
}

/* The broad phase: takes the moves into the object's frame, and finds those that meet its bounds. */
SR_INLINE void broad_phase(const sr_obstacle *obstacle, const sr_collision_state *packet, bool moves, sr_sweep *sweep)
{
    const float *radius = obstacle->collider->radius + packet->first;
    const sr_obstacle own = *obstacle;
    SR_EACH_LANE
    {
        sr_vec start = SR_LANE(packet->from, i);
        if (moves)
            start = sr_madd(start, sr_obstacle_shift(&own, SR_LANE(packet->start, i)), packet->carried[i]);
        const local_move move = localise(&own, start, SR_LANE(packet->path.end, i), radius[i]);
        SR_SET_LANE(sweep->from, i, move.from);
        SR_SET_LANE(sweep->to, i, move.to);
        sweep->skin[i] = move.skin;
        sweep->reach[i] = move.reach;
        sweep->grace[i] = move.rounding / 4 * (float)packet->newborn[i];
        sweep->near[i] = packet->active[i] & move.near;
    }
}

/* Keeps the hits that come sooner than those on the objects before. */
SR_INLINE void keep_nearest(const sr_obstacles *scene, int index, bool moves, const sr_sweep *sweep,
                            sr_collision_state *packet)
{
    const sr_obstacle own = scene->obstacles[index];
    const sr_collider_values *values = own.collider;
    sr_contact *contact = &packet->contact;
    const float tick_rate = scene->tick_rate;
    const int first = packet->first;
    SR_EACH_LANE
    {
        const float share = sweep->share[i];
        const int taken = sweep->near[i] & (share < packet->share[i]);
        const sr_vec from = SR_LANE(packet->from, i), end = SR_LANE(packet->path.end, i);
        const sr_vec normal = sr_rotate(own.pose.rotation, SR_LANE(sweep->normal, i));
        const sr_vec reached = sr_madd(from, sr_sub(end, from), share);
        sr_vec point = sr_madd(reached, normal, sweep->penetration[i]), velocity = {0};
        if (moves) {
            const sr_vec shift = sr_obstacle_shift(&own, SR_LANE(packet->start, i));
            const float carried = packet->carried[i] * (1 - share);
            point = sr_madd(point, shift, carried);
            velocity = sr_scale(sr_obstacle_shift(&own, sr_madd(reached, shift, carried - 1)), tick_rate);
        }
        sr_store_if(packet->share, i, taken, share);
        sr_store_vec_if(contact->point, i, taken, point);
        sr_store_vec_if(contact->normal, i, taken, normal);
        sr_store_vec_if(contact->velocity, i, taken, velocity);
        sr_store_if(contact->skin, i, taken, sweep->skin[i]);
        sr_store_if(contact->bounce, i, taken, values->bounce[first + i]);
        sr_store_if(contact->friction, i, taken, values->friction[first + i]);
        sr_store_if(contact->scatter, i, taken, values->scatter[first + i]);
        sr_store_if(packet->stick, i, taken, values->stick[first + i]);
        sr_store_if(packet->die, i, taken, values->die[first + i]);
        packet->obstacle[i] = sr_select_int(taken, index, packet->obstacle[i]);
        contact->hit[i] |= taken;
    }
}

SR_PUBLIC_KERNEL(sr_find_hits, (const sr_obstacles *scene, sr_collision_state *restrict packet, int round),
                 (scene, packet, round))
{
    SR_EACH_LANE
    {
        packet->share[i] = SR_MISS;
        packet->contact.hit[i] = 0;
    }
    sr_sweep sweep;
    sweep.slack = round ? 0.25f : 0;
    for (int index = 0; index < scene->count; index++) {
        const sr_obstacle *obstacle = &scene->obstacles[index];
        if (!obstacle->present)
            continue;
        if (obstacle->moves)
            broad_phase(obstacle, packet, true, &sweep);
        else
            broad_phase(obstacle, packet, false, &sweep);
        if (!sr_any(sweep.near))
            continue;
        sweep.scale = obstacle->pose.scale;
        if (obstacle->object->bvh)
            sr_bvh_sweep(obstacle->object->bvh, &sweep);
        else
            obstacle->object->kind->sweep(obstacle->object, &sweep);
        SR_EACH_LANE
        {
            sweep.near[i] &= sweep.share[i] <= 1;
        }
        if (!sr_any(sweep.near))
            continue;
        if (obstacle->moves)
            keep_nearest(scene, index, true, &sweep, packet);
        else
            keep_nearest(scene, index, false, &sweep, packet);
    }
}
