#include "sim/shape/shape.h"

SR_KERNEL(place, (const void *settings, const sr_block *block, sr_shape_points *points), (settings, block, points))
{
    (void)settings;
    for (int i = 0, lanes = block->lanes; i < lanes; i++)
        SR_SET_LANE(points->outward, i, sr_on_sphere(1 - 2 * points->random[0][i], points->random[1][i]));
}

const sr_shape_kind sr_shape_point = {{"point", "the emitter's own position"}, place};
