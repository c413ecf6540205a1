#include "sim/world/collide.h"
const sr_key sr_collider_keys[] = {{0}}, sr_object_keys[] = {{0}};
bool sr_object_prepare(sr_object *object, sr_bound from, sr_error *error)
{
    return object && from.node && error;
}
bool sr_colliders_prepare(sr_emitter *emitter, const sr_effect *effect, sr_error *error)
{
    return emitter && effect && error;
}
bool sr_collide(const sr_source *source, sr_batch *batch, int32_t tick, const float *seconds, const sr_block *block,
                sr_impacts *impacts)
{
    return !source && batch && tick && seconds && block && impacts;
}
