#include "sim/world/hits.h"

#define LEAST_SCALE 1e-6f

static bool has_volume(sr_vec scale)
{
    return scale.x > LEAST_SCALE && scale.y > LEAST_SCALE && scale.z > LEAST_SCALE;
}

static bool is_same(sr_vec a, sr_vec b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

sr_obstacle sr_obstacle_place(const sr_object *object, const sr_collider_values *values, const sr_source *source,
                              int32_t tick)
{
    const sr_effect_instance *instance = source->instance;
    const sr_pose pose =
        sr_object_pose(object, sr_instance_instant(instance, ((double)tick + 1) / source->tick_rate, 0));
    const sr_pose earlier =
        object->moves ? sr_object_pose(object, sr_instance_instant(instance, (double)tick / source->tick_rate, 0))
                      : pose;
    sr_obstacle obstacle = {
        object, values, pose, earlier, sr_mul(object->low, pose.scale), sr_mul(object->high, pose.scale)};
    obstacle.growth = has_volume(earlier.scale) ? sr_vec_div(pose.scale, earlier.scale) : sr_vec_splat(1);
    obstacle.remoteness = sr_vec_extent(pose.position);
    if (object->endless) {
        obstacle.low = (sr_vec){-INFINITY, 0, -INFINITY};
        obstacle.high = (sr_vec){INFINITY, 0, INFINITY};
    } else {
        obstacle.remoteness += sr_max(sr_vec_extent(obstacle.low), sr_vec_extent(obstacle.high)) / 2;
    }
    obstacle.present = has_volume(pose.scale) && sr_dot(pose.position, pose.position) < 1e24f;
    obstacle.moves = obstacle.present &&
                     !(is_same(pose.position, earlier.position) && is_same(pose.scale, earlier.scale) &&
                       is_same(pose.rotation.x, earlier.rotation.x) && is_same(pose.rotation.y, earlier.rotation.y));
    return obstacle;
}
