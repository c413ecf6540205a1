#include "draw/shot.h"
void sr_lighting_gather(sr_lighting *lighting, const sr_shot *shot, const sr_slice *slices, size_t slice_count,
                        sr_pool *pool)
{
    (void)slices, (void)slice_count, (void)pool;
    *lighting =
        (sr_lighting){{0.25f, 0.25f, 0.25f}, {{true, sr_scale(shot->view.axes.z, -1), {0.75f, 0.75f, 0.75f}}}, 1};
}
void sr_lighting_shine(const sr_lighting *lighting, const sr_sample *sample, sr_lanes *light, sr_lanes *from)
{
    for (int i = 0; i < sample->block.lanes; i++) {
        SR_SET_LANE(light, i, sr_add(lighting->ambient, lighting->lamps[0].light));
        SR_SET_LANE(from, i, sr_scale(lighting->lamps[0].place, 0.75f));
    }
}
