#include "sim/clip.h"
const sr_key sr_clipping_keys[] = {{0}};
bool sr_clipping_prepare(sr_clipping *clip, sr_error *error)
{
    return clip && error;
}
void sr_clipping_apply(const sr_clipping *clip, const sr_lanes *position, int lanes, float *shown)
{
    (void)clip, (void)position, (void)lanes, (void)shown;
}
