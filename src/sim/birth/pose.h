/* From an emitter's own space to its instance's, as its `position` and `rotation` are at each lane's time. */
#pragma once

#include "sim/effect.h"

void sr_pose_turn(const sr_source *source, const sr_block *block, sr_lanes *vectors);

/* `centre` receives the emitter's position. */
void sr_pose_place(const sr_source *source, const sr_block *block, sr_lanes *points, sr_lanes *centre);

/* The velocity of points that are fixed in the emitter's space. */
void sr_pose_velocity(const sr_source *source, const sr_block *block, const sr_lanes *points, sr_lanes *velocity);
