/* Finds the first obstacle that each particle's move meets. */
#pragma once

#include "sim/batch.h"
#include "sim/effect.h"
#include "sim/world/object.h"
#include "sim/world/rebound.h"

/* A collider's values, for each particle. */
typedef struct {
    _Alignas(64) sr_lanes bounce, friction, scatter, radius, stick, die;
} sr_collider_values;

/* An object as particles meet it during one tick. */
typedef struct {
    const sr_object *object;
    const sr_collider_values *collider;
    sr_pose pose, earlier;
    sr_vec low, high; /* scaled */
    sr_vec growth;
    float remoteness; /* the size of the numbers that place its surface, and so of their rounding */
    bool moves, present;
} sr_obstacle;

sr_obstacle sr_obstacle_place(const sr_object *object, const sr_collider_values *values, const sr_source *source,
                              int32_t tick);

/* How far an object's motion in this tick takes a point that moves with it. */
SR_INLINE sr_vec sr_obstacle_shift(const sr_obstacle *obstacle, sr_vec point)
{
    const sr_vec before = sr_sub(point, obstacle->earlier.position);
    const sr_vec own = sr_unrotate(obstacle->earlier.rotation, before);
    const sr_vec turned = sr_sub(sr_rotate(obstacle->pose.rotation, sr_mul(own, obstacle->growth)),
                                 sr_rotate(obstacle->earlier.rotation, own));
    return sr_add(turned, sr_sub(obstacle->pose.position, obstacle->earlier.position));
}

typedef struct {
    const sr_obstacle *obstacles;
    int count;
    float tick_rate;
    sr_collider_values *values; /* of each collider. Freeing these frees the obstacles */
} sr_obstacles;

/* Sets `near` for each particle whose step meets the bounds of an obstacle. No other can hit one. */
void sr_mark_near(const sr_obstacles *scene, const sr_batch *batch, const float *seconds, int32_t *near);

/* A packet of particles, on their way through a tick. */
typedef struct {
    sr_trajectory path;
    sr_contact contact;
    sr_packet start[3];
    sr_packet from[3]; /* as far as it is known to be clear */
    sr_packet carried; /* the share of each object's motion that is still to come there */
    sr_packet share;   /* of the way from `from` to the end, at which it hits */
    sr_packet stick, die;
    sr_packet_int obstacle, active, newborn, stuck;
    int first; /* its first lane in the batch */
} sr_collision_state;

/* Fills `share`, `contact` and the rest for the active ones that hit. `round` counts their sweeps in this tick. */
void sr_find_hits(const sr_obstacles *scene, sr_collision_state *packet, int round);

/* Readies a lane for sr_find_hits, to ask what a move would meet without making it. */
SR_INLINE void sr_aim_probe(sr_collision_state *packet, int i, int active, sr_vec from, sr_vec move)
{
    SR_SET_LANE(packet->start, i, from);
    SR_SET_LANE(packet->from, i, from);
    SR_SET_LANE(packet->path.end, i, sr_add(from, move));
    packet->carried[i] = 1;
    packet->active[i] = active;
}

SR_INLINE void sr_store_if(float *row, int i, int taken, float value)
{
    row[i] = sr_select(taken, value, row[i]);
}

SR_INLINE void sr_store_vec_if(sr_packet *rows, int i, int taken, sr_vec value)
{
    SR_SET_LANE(rows, i, sr_select_vec(taken, value, SR_LANE(rows, i)));
}
