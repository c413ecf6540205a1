#include "draw/composite/bloom_prepass.h"

#include "draw/image/resample.h"

bool sr_bloom_prepass_serves(const sr_stack *stack, size_t tile)
{
    /* In point splats. The last is what it costs to write a tile to memory and read it back. */
    enum { LINE = 8, SHAPE = 30, ROUND_TRIP = 5000 };
    const sr_plan *plan = stack->plan;
    const sr_draw_scene *scene = plan->shot.scene;
    if (plan->shot.settings.supersample > 1 || !scene->linear || stack->flat.items[tile].pass_count ||
        (scene->world && sr_backdrop_touches(&stack->backdrop, tile)) ||
        (sr_matting_touches(&plan->shot, tile) && sr_stack_has_particles(stack, tile)))
        return false;
    size_t cost = 0;
    for (size_t index = 0; index < plan->passes.count; index++) {
        const sr_pass *pass = &plan->passes.items[index];
        if ((pass->kind == SR_PASS_DIRECT || stack->images.items[index].near.pixels) &&
            sr_stack_touches(stack, index, tile))
            return false;
        for (size_t i = pass->first_batch; pass->kind == SR_PASS_SPLATS && i < pass->past_batch; i++) {
            const sr_splats *splats = &plan->batches.items[i].splats;
            const sr_splat *splat = NULL;
            const size_t count = sr_splats_in(splats, tile, &splat);
            /* Splats that cover hide less of each other where they are, than when each is spread over a large pixel. */
            for (size_t k = 0; k < count && cost < ROUND_TRIP; k++)
                cost += pass->covers                                    ? ROUND_TRIP / 64
                        : sr_splat_kind_of(&splat[k]) == SR_SPLAT_POINT ? 1
                        : sr_splat_kind_of(&splat[k]) == SR_SPLAT_LINE  ? LINE
                                                                        : SHAPE;
        }
    }
    /* A holdout hides particles, though it shows nothing. */
    return cost < ROUND_TRIP && sr_depth_nearest(&stack->backdrop.depth, sr_tile_rect(plan->shot.grid, tile)) == 0;
}

static void composite_finer(const sr_layer *onto, const sr_pass *pass, const sr_layer *drawn, sr_rect tile, int level,
                            sr_tile_scratch *scratch)
{
    const sr_layer shrunk = pass->covers ? (sr_layer){onto->rect, scratch->spare, SR_TILE_STRIDE} : *onto;
    if (pass->covers)
        sr_layer_fill(&shrunk, (sr_rgba){0});
    const sr_rect *rect = &drawn->rect, *past = pass->dirty ? sr_dirty_rects_near(pass->dirty, tile, &rect) : rect + 1;
    for (; rect < past; rect++)
        sr_layer_shrink(&shrunk, pass->dirty ? sr_dirty_rects_part(pass->dirty, drawn, rect) : *drawn,
                        level - pass->level);
    if (pass->covers)
        sr_layer_composite(onto, &shrunk, 0, true);
}

sr_layer sr_bloom_prepass(const sr_stack *stack, size_t tile, int level, sr_tile_scratch *scratch)
{
    const sr_plan *plan = stack->plan;
    const sr_layer full = sr_tile_layer(plan->shot.grid, tile, scratch->picture);
    const sr_canvas canvas = {
        {sr_rect_shrunk(full.rect, level), full.pixels, full.stride}, &plan->shot.view, level, .nearest = INFINITY};
    if (!sr_stack_has_particles(stack, tile))
        return (sr_layer){canvas.layer.rect};
    sr_layer_fill(&canvas.layer, (sr_rgba){0});
    for (size_t index = 0; index < plan->passes.count; index++) {
        const sr_pass *pass = &plan->passes.items[index];
        const sr_layer *drawn = &stack->images.items[index].layer;
        if (!sr_stack_touches(stack, index, tile))
            continue;
        if (pass->kind == SR_PASS_SPLATS)
            sr_stack_splat(stack, index, tile, &canvas, scratch);
        else if (pass->level >= level)
            sr_layer_composite(&canvas.layer, drawn, pass->level - level, pass->covers);
        else
            composite_finer(&canvas.layer, pass, drawn, full.rect, level, scratch);
    }
    if (plan->shot.hue.turns > 0)
        sr_hue_turn_layer(plan->shot.hue, &canvas.layer, NULL, false);
    return canvas.layer;
}
