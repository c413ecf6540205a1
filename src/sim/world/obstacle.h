/* An object as particles meet it during one tick. */
#pragma once

#include "sim/effect.h"
#include "sim/world/object.h"

/* A collider's values, for each particle. */
typedef struct {
    _Alignas(64) sr_lanes bounce, friction, scatter, radius, stick, die;
} sr_collider_values;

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
