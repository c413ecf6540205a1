#include "draw/world/backdrop.h"

#include <stdlib.h>

typedef struct {
    sr_backdrop *backdrop;
    sr_sighted sighted;
} covering;

void sr_backdrop_release(sr_backdrop *backdrop)
{
    sr_plate_release(&backdrop->plate);
    sr_depth_release(&backdrop->depth);
    sr_facets_release(&backdrop->facets);
    for (size_t i = 0; i < backdrop->tiles.count; i++) {
        free(backdrop->tiles.items[i].runs.items);
        free(backdrop->tiles.items[i].gaps.items);
    }
    free(backdrop->tiles.items);
    free(backdrop->reflection.layer.pixels);
}

static void cover_tile(void *context, size_t item, int worker)
{
    (void)worker;
    const covering *work = context;
    sr_depth *depth = &work->backdrop->depth;
    sr_coverage_find(&work->backdrop->tiles.items[item], &work->sighted, sr_tile_rect(depth->grid, item));
    sr_depth_finish(depth, item);
}

sr_rect sr_backdrop_wet(sr_backdrop *backdrop, sr_grid mirror)
{
    const sr_finish *finishes = backdrop->facets.cast.finishes.items;
    for (size_t tile = 0; tile < backdrop->tiles.count; tile++)
        for (size_t i = 0; i < backdrop->tiles.items[tile].runs.count; i++) {
            const sr_run *run = &backdrop->tiles.items[tile].runs.items[i];
            if (finishes[run->finish].mirror) {
                backdrop->ripple = finishes[run->finish].ripple;
                const int top = sr_tile_rect(backdrop->depth.grid, tile).y0;
                return (sr_rect){0, top * mirror.height / backdrop->depth.grid.height, mirror.width, mirror.height};
            }
        }
    return (sr_rect){0};
}

void sr_backdrop_reflect(sr_backdrop *backdrop)
{
    sr_water_reflect(&backdrop->setting.water, backdrop->setting.shot, &backdrop->reflection.layer, backdrop->ripple);
}

static bool find_what_shows(sr_backdrop *backdrop, sr_painter **painter, const sr_gl *gl, const sr_shot *shot,
                            sr_pool *pool, sr_error *error)
{
    sr_rect rect = backdrop->facets.bounds;
    covering work = {backdrop, {&backdrop->facets, &shot->view, .frame_width = shot->grid.width}};
    if (!sr_rect_empty(rect)) {
        /* Edges reach a pixel further. */
        rect = sr_rect_meet(sr_rect_grown(rect, 1, 1), shot->needed);
        work.sighted.seen = sr_paint(painter, gl, shot, &backdrop->facets, rect, error);
        if (!work.sighted.seen)
            return false;
    }
    work.sighted.rect = rect;
    work.sighted.nearness = sr_depth_begin(&backdrop->depth, shot->grid, rect);
    while (backdrop->tiles.count < sr_grid_tiles(shot->grid))
        SR_PUSH(backdrop->tiles, (sr_coverage){0});
    sr_pool_for(pool, backdrop->tiles.count, cover_tile, &work);
    return true;
}

bool sr_backdrop_draw(sr_backdrop *backdrop, sr_painter **painter, const sr_gl *gl, const sr_shot *shot,
                      const sr_solids *solids, sr_pool *pool, sr_error *error)
{
    if (!shot->scenery->world)
        return true;
    if (sr_facets_find(&backdrop->facets, shot, solids) && !find_what_shows(backdrop, painter, gl, shot, pool, error)) {
        backdrop->facets.outline.count = 0;
        return false;
    }
    /* A mirror image is exposed along with the water that shows it. */
    const float gain = shot->mirrored ? 1 : sr_exp2(sr_shot_value(shot, &shot->scenery->post.exposure).x);
    backdrop->setting = (sr_setting){shot, &backdrop->facets, *shot->air, sr_water_of(shot), gain};
    return true;
}

bool sr_backdrop_touches(const sr_backdrop *backdrop, size_t tile)
{
    return sr_plate_shows(&backdrop->plate) ||
           (backdrop->setting.shot && (backdrop->setting.air.has_sky || backdrop->tiles.items[tile].runs.count));
}

void sr_backdrop_lay(const sr_backdrop *backdrop, size_t tile, const sr_layer *onto, sr_rgba background)
{
    const sr_setting *setting = &backdrop->setting;
    const sr_coverage *coverage = setting->shot ? &backdrop->tiles.items[tile] : &(sr_coverage){0};
    if (!coverage->full && sr_plate_shows(&backdrop->plate))
        sr_plate_lay(&backdrop->plate, onto);
    else if (!coverage->full && setting->air.has_sky)
        sr_air_paint(&setting->air, setting->shot, setting->gain, onto);
    else if (!coverage->full)
        sr_layer_fill(onto, background);
    if (coverage->runs.count)
        sr_fragments_shade(setting, coverage, onto);
}
