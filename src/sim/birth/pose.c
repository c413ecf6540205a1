/* From an emitter's own space to its instance's, as its `position` and `rotation` are at each lane's time. */
#include "sim/birth/birth.h"

#include <string.h>

/* A cue aims only what its emitters launch themselves. Children take their bearings from their parents. */
SR_KERNEL(aim, (const sr_source *source, const sr_block *block, sr_lanes *restrict vectors), (source, block, vectors))
{
    const sr_basis basis = source->instance->rotation;
    if (basis.x.x == 1 && basis.y.y == 1 && basis.x.y == 0 && basis.x.z == 0 && basis.y.z == 0)
        return;
    const sr_lane_uint *parent = (const sr_lane_uint *)block->input[SR_IN_PARENT_KEY];
    for (int i = 0, lanes = block->lanes; i < lanes; i++)
        SR_SET_LANE(vectors, i,
                    sr_select_vec(parent[i] == 0, sr_rotate(basis, SR_LANE(vectors, i)), SR_LANE(vectors, i)));
}

SR_PUBLIC_KERNEL(sr_pose_rotate, (const sr_value *rotation, const sr_block *block, sr_lanes *restrict vectors),
                 (rotation, block, vectors))
{
    if (sr_value_is(rotation, 0))
        return;
    sr_lanes degrees[3];
    sr_eval(rotation, block, degrees);
    for (int i = 0, lanes = block->lanes; i < lanes; i++)
        SR_SET_LANE(vectors, i, sr_rotate(sr_basis_from_degrees(SR_LANE(degrees, i)), SR_LANE(vectors, i)));
}

void sr_pose_turn(const sr_source *source, const sr_block *block, sr_lanes *vectors)
{
    sr_pose_rotate(&source->emitter->rotation, block, vectors);
    aim(source, block, vectors);
}

SR_KERNEL(shift, (sr_lanes *restrict points, sr_lanes *restrict by, int lanes), (points, by, lanes))
{
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(points, i, sr_add(SR_LANE(by, i), SR_LANE(points, i)));
}

void sr_pose_place(const sr_source *source, const sr_block *block, sr_lanes *points, sr_lanes *centre)
{
    sr_pose_turn(source, block, points);
    sr_eval(&source->emitter->position, block, centre);
    aim(source, block, centre);
    shift(points, centre, block->lanes);
}

void sr_pose_velocity(const sr_source *source, const sr_block *block, const sr_lanes *points, sr_lanes *velocity)
{
    sr_lanes t[2], place[2][3], centre[3];
    sr_block then = *block;
    for (int side = 0; side < 2; side++) {
        /* Keyframes and paths stand still before time 0, which must not halve the first particles' speed. */
        for (int i = 0; i < block->lanes; i++) {
            const float now = block->input[SR_IN_T][i], moment = sr_max(0x1p-9f, now * 0x1p-20f);
            t[side][i] = side ? now + moment : sr_max(now - moment, 0);
        }
        then.input[SR_IN_T] = t[side];
        memcpy(place[side], points, sizeof place[side]);
        sr_pose_place(source, &then, place[side], centre);
    }
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < block->lanes; i++)
            velocity[axis][i] = (place[1][axis][i] - place[0][axis][i]) / (t[1][i] - t[0][i]);
}
