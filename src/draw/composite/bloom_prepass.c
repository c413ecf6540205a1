#include "draw/composite/bloom_prepass.h"

bool sr_glimpse_serves(const sr_plan *plan, size_t tile)
{
    /* In specks. The last is what it costs to write a tile to memory and read it back. */
    enum { DASH = 8, ROUND_TRIP = 5000 };
    const sr_draw_scene *scene = plan->shot.scene;
    if (plan->shot.settings.supersample > 1 || !scene->linear ||
        (scene->world && sr_backdrop_touches(&plan->backdrop, tile)))
        return false;
    size_t cost = 0;
    for (const sr_pass *pass = plan->passes.items; pass < plan->passes.items + plan->passes.count; pass++) {
        /* Specks that cover hide less of each other where they are, than when each is spread over a large pixel. */
        const bool exact =
            pass->kind == SR_PASS_SPECKS ? !pass->covers : pass->kind == SR_PASS_LAYER && !pass->drawn_near.pixels;
        if (!exact && sr_pass_touches(plan, pass, tile))
            return false;
        for (size_t i = pass->first_batch; pass->kind == SR_PASS_SPECKS && i < pass->past_batch; i++)
            cost += sr_bin_count(&plan->batches.items[i].specks.ends, tile) +
                    DASH * sr_bin_count(&plan->batches.items[i].dashes.ends, tile);
    }
    /* A holdout hides particles, though it shows nothing. */
    return cost < ROUND_TRIP && sr_depth_nearest(&plan->backdrop.depth, sr_tile_rect(plan->shot.grid, tile)) == 0;
}

static void lay_finer(const sr_layer *onto, const sr_pass *pass, int level, sr_tile_scratch *scratch)
{
    const sr_layer shrunk = pass->covers ? (sr_layer){onto->rect, scratch->spare, SR_TILE_STRIDE} : *onto;
    if (pass->covers)
        sr_layer_fill(&shrunk, (sr_rgba){0});
    if (pass->dirty) {
        const sr_rect *end = pass->dirty->rects.items + pass->dirty->rects.count;
        for (const sr_rect *rect = sr_dirty_rects_from(pass->dirty, onto->rect.y0 << level);
             rect < end && rect->y0 < onto->rect.y1 << level; rect++)
            sr_layer_shrink(&shrunk, sr_layer_part(&pass->drawn, *rect), level);
    } else {
        sr_layer_shrink(&shrunk, pass->drawn, level - pass->level);
    }
    if (pass->covers)
        sr_layer_composite(onto, &shrunk, 0, true);
}

sr_layer sr_glimpse_tile(const sr_plan *plan, size_t tile, int level, sr_tile_scratch *scratch)
{
    sr_canvas canvas = {sr_tile_layer(plan->shot.grid, tile, scratch->picture), .level = level};
    canvas.layer.rect = sr_rect_shrunk(canvas.layer.rect, level);
    if (!sr_stack_has_particles(plan, plan->passes.count, tile))
        return (sr_layer){canvas.layer.rect};
    sr_layer_fill(&canvas.layer, (sr_rgba){0});
    for (const sr_pass *pass = plan->passes.items; pass < plan->passes.items + plan->passes.count; pass++) {
        if (!sr_pass_touches(plan, pass, tile))
            continue;
        if (pass->kind == SR_PASS_SPECKS)
            sr_pass_draw_specks(plan, pass, tile, &canvas);
        else if (pass->level >= level)
            sr_layer_composite(&canvas.layer, &pass->drawn, pass->level - level, pass->covers);
        else
            lay_finer(&canvas.layer, pass, level, scratch);
    }
    return canvas.layer;
}
