#include "sim/world/obstacle.h"

#include "sim/world/sweep.h"

#define LEAST_SCALE 1e-6f

static bool has_bulk(sr_vec scale)
{
    return scale.x > LEAST_SCALE && scale.y > LEAST_SCALE && scale.z > LEAST_SCALE;
}

static bool is_same(sr_vec a, sr_vec b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

sr_obstacle sr_obstacle_place(const sr_object *object, const sr_response *values, const sr_source *source, int32_t tick)
{
    const sr_effect_instance *instance = source->instance;
    const sr_pose pose =
        sr_object_pose(object, sr_instance_instant(instance, ((double)tick + 1) / source->tick_rate, 0));
    const sr_pose earlier =
        object->moves ? sr_object_pose(object, sr_instance_instant(instance, (double)tick / source->tick_rate, 0))
                      : pose;
    sr_obstacle thing = {
        object, values, pose, earlier, sr_mul(object->low, pose.scale), sr_mul(object->high, pose.scale)};
    thing.growth = has_bulk(earlier.scale) ? sr_vec_over(pose.scale, earlier.scale) : sr_vec_all(1);
    thing.remoteness = sr_vec_extent(pose.position);
    if (object->endless) {
        thing.low = (sr_vec){-INFINITY, 0, -INFINITY};
        thing.high = (sr_vec){INFINITY, 0, INFINITY};
    } else {
        thing.remoteness += sr_max(sr_vec_extent(thing.low), sr_vec_extent(thing.high)) / 2;
    }
    thing.present = has_bulk(pose.scale) && sr_dot(pose.position, pose.position) < 1e24f;
    thing.moves = thing.present &&
                  !(is_same(pose.position, earlier.position) && is_same(pose.scale, earlier.scale) &&
                    is_same(pose.rotation.x, earlier.rotation.x) && is_same(pose.rotation.y, earlier.rotation.y));
    return thing;
}
