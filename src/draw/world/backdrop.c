#include "draw/world/backdrop.h"

#include <stdlib.h>

/* Particles have one depth to be hidden by, so a translucent surface hides them wholly from the first alpha. From the
 * second it needs no layer. */
#define HIDING_ALPHA 0.5f
#define OPAQUE_ALPHA 0.998f

typedef struct {
    sr_depth *depth;
    sr_coverages *tiles;
    sr_sighted sighted;
    bool finds_depth;
} covering;

static void release_tiles(sr_coverages *tiles)
{
    for (size_t i = 0; i < tiles->count; i++) {
        free(tiles->items[i].runs.items);
        free(tiles->items[i].gaps.items);
    }
    free(tiles->items);
}

void sr_backdrop_release(sr_backdrop *backdrop)
{
    sr_plate_release(&backdrop->plate);
    sr_depth_release(&backdrop->depth);
    sr_facets_release(&backdrop->facets);
    release_tiles(&backdrop->tiles);
    for (int i = 0; i < SR_MAX_TRANSLUCENT_LAYERS; i++)
        release_tiles(&backdrop->layers[i]);
    free(backdrop->reflection.layer.pixels);
}

static void cover_tile(void *context, size_t item, int worker)
{
    (void)worker;
    const covering *work = context;
    sr_coverage_find(&work->tiles->items[item], &work->sighted, sr_tile_rect(work->depth->grid, item));
    if (work->finds_depth)
        sr_depth_finish(work->depth, item);
}

static void cover_tiles(covering work, sr_pool *pool)
{
    while (work.tiles->count < sr_grid_tiles(work.depth->grid))
        SR_PUSH(*work.tiles, (sr_coverage){0});
    sr_pool_for(pool, work.tiles->count, cover_tile, &work);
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

/* Edges reach a pixel further than the facets. */
static sr_rect with_edges(sr_rect bounds, sr_rect within)
{
    return sr_rect_empty(bounds) ? bounds : sr_rect_meet(sr_rect_grown(bounds, 1, 1), within);
}

static bool find_layers(sr_backdrop *backdrop, sr_painter **painter, const sr_gl *gl, const sr_shot *shot,
                        sr_pool *pool, sr_error *error)
{
    const sr_facets *facets = &backdrop->facets;
    sr_sighted sighted = {facets, &shot->view, .rect = backdrop->depth.rect};
    if (!(sighted.seen = sr_paint(painter, gl, shot, facets, sighted.rect, OPAQUE_ALPHA, error)))
        return false;
    cover_tiles((covering){&backdrop->depth, &backdrop->tiles, sighted}, pool);
    sighted.translucent = true;
    for (sr_rect filled = facets->translucent_bounds; backdrop->layer_count < SR_MAX_TRANSLUCENT_LAYERS;) {
        sighted.rect = with_edges(filled, sighted.rect);
        sighted.seen = sr_paint_layer(*painter, gl, shot, facets, sighted.rect, backdrop->layer_count, &filled, error);
        if (!sighted.seen || sr_rect_empty(filled))
            break;
        cover_tiles((covering){&backdrop->depth, &backdrop->layers[backdrop->layer_count++], sighted}, pool);
    }
    return sighted.seen != NULL;
}

static bool find_what_shows(sr_backdrop *backdrop, sr_painter **painter, const sr_gl *gl, const sr_shot *shot,
                            sr_pool *pool, sr_error *error)
{
    const sr_facets *facets = &backdrop->facets;
    const sr_rect rect = with_edges(facets->bounds, shot->needed);
    sr_sighted sighted = {facets, &shot->view, .rect = rect, .frame_width = shot->grid.width};
    if (!sr_rect_empty(rect) && !(sighted.seen = sr_paint(painter, gl, shot, facets, rect, HIDING_ALPHA, error)))
        return false;
    sighted.nearness = sr_depth_begin(&backdrop->depth, shot->grid, rect);
    cover_tiles((covering){&backdrop->depth, &backdrop->tiles, sighted, true}, pool);
    backdrop->layer_count = 0;
    return sr_rect_empty(facets->translucent_bounds) || find_layers(backdrop, painter, gl, shot, pool, error);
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
    for (int i = 0; backdrop->setting.shot && i < backdrop->layer_count; i++)
        if (backdrop->layers[i].items[tile].runs.count)
            return true;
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
    for (int i = setting->shot ? backdrop->layer_count : 0; i-- > 0;)
        if (backdrop->layers[i].items[tile].runs.count)
            sr_fragments_blend(setting, &backdrop->layers[i].items[tile], onto);
}
