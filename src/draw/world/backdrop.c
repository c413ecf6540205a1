#include "draw/world/backdrop.h"
void sr_backdrop_release(sr_backdrop *backdrop)
{
    sr_depth_release(&backdrop->depth);
}
bool sr_world_mirrors(const sr_shot *shot, float *level)
{
    return !shot && level;
}
void sr_painter_free(sr_painter **painter)
{
    (void)painter;
}
bool sr_backdrop_draw(sr_backdrop *backdrop, sr_painter **painter, const sr_gl *gl, const sr_shot *shot,
                      const sr_solids *solids, const sr_layer *reflection, sr_pool *pool, sr_error *error)
{
    (void)backdrop, (void)painter, (void)gl, (void)shot, (void)solids, (void)reflection, (void)pool, (void)error;
    return true;
}
bool sr_backdrop_touches(const sr_backdrop *backdrop, sr_rect rect)
{
    return !backdrop && rect.x0;
}
void sr_backdrop_lay(const sr_backdrop *backdrop, const sr_layer *tile)
{
    (void)backdrop, (void)tile;
}
void sr_world_fog(const sr_projecting *job, const sr_sample *sample, sr_projection *projection)
{
    (void)job, (void)sample, (void)projection;
}
