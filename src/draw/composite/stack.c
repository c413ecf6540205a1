#include "draw/composite/stack.h"

#include <stdlib.h>
#include <string.h>

sr_tile_scratch *sr_tile_scratch_of(sr_tile_scratch **scratch)
{
    if (!*scratch) {
        *scratch = sr_alloc_aligned(sizeof **scratch);
        memset((*scratch)->picture, 0, sizeof(*scratch)->picture);
        memset((*scratch)->backdrop, 0, sizeof(*scratch)->backdrop);
    }
    return *scratch;
}

static bool dirty_rects_touch(const sr_dirty_rects *dirty, sr_rect tile)
{
    const sr_rect *end = dirty->rects.items + dirty->rects.count;
    for (const sr_rect *rect = sr_dirty_rects_from(dirty, tile.y0); rect < end && rect->y0 < tile.y1; rect++)
        if (!sr_rect_empty(sr_rect_meet(*rect, tile)))
            return true;
    return false;
}

static void lay_dirty_rects(const sr_layer *onto, const sr_pass *pass)
{
    const sr_rect *end = pass->dirty->rects.items + pass->dirty->rects.count;
    for (const sr_rect *rect = sr_dirty_rects_from(pass->dirty, onto->rect.y0); rect < end && rect->y0 < onto->rect.y1;
         rect++) {
        const sr_layer patch = sr_layer_part(&pass->drawn, *rect);
        sr_layer_composite(onto, &patch, 0, pass->covers);
    }
}

bool sr_pass_touches(const sr_plan *plan, const sr_pass *pass, size_t tile)
{
    if (pass->dirty)
        return dirty_rects_touch(pass->dirty, sr_tile_rect(plan->shot.grid, tile));
    if (pass->kind != SR_PASS_SPECKS)
        return !pass->folded && !sr_rect_empty(sr_rect_meet(sr_layer_reach(pass->drawn.rect, pass->level),
                                                            sr_tile_rect(plan->shot.grid, tile)));
    for (size_t i = pass->first_batch; i < pass->past_batch; i++)
        if (sr_bin_count(&plan->batches.items[i].specks.ends, tile) ||
            sr_bin_count(&plan->batches.items[i].dashes.ends, tile))
            return true;
    return false;
}

bool sr_stack_has_particles(const sr_plan *plan, size_t pass_count, size_t tile)
{
    for (size_t p = 0; p < pass_count; p++)
        if (sr_pass_touches(plan, &plan->passes.items[p], tile))
            return true;
    return false;
}

SR_KERNEL(clamp_tile, (const sr_layer *tile), (tile))
{
    const int count = (tile->rect.x1 - tile->rect.x0) * 4;
    for (int y = tile->rect.y0; y < tile->rect.y1; y++) {
        float *row = (float *)sr_layer_at(tile, tile->rect.x0, y);
        for (int i = 0; i < count; i++)
            row[i] = sr_clamp(row[i], 0, 1);
    }
}

void sr_tile_clamp(const sr_layer *tile)
{
    clamp_tile(tile);
}

SR_KERNEL(copy_uncovered, (const sr_layer *onto, const sr_layer *from), (onto, from))
{
    const int count = (onto->rect.x1 - onto->rect.x0 + 1) / 2;
    for (int y = onto->rect.y0; y < onto->rect.y1; y++) {
        sr_rgba_pair *row = (sr_rgba_pair *)sr_layer_at(onto, onto->rect.x0, y);
        const sr_rgba_pair *source = (const sr_rgba_pair *)sr_layer_at(from, onto->rect.x0, y);
        for (int i = 0; i < count; i++)
            row[i] = source[i] * (sr_rgba_pair){1, 1, 1, 0, 1, 1, 1, 0};
    }
}

void sr_pass_draw_specks(const sr_plan *plan, const sr_pass *pass, size_t tile, const sr_canvas *canvas)
{
    const sr_draw_batch *batches = plan->batches.items;
    /* All of an emitter's specks come first, so that the order of the sums does not depend on where its batches end. */
    for (size_t first = pass->first_batch, past = first; first < pass->past_batch; first = past) {
        for (; past < pass->past_batch && batches[past].look == batches[first].look; past++)
            sr_specks_draw(&batches[past].specks, past + 1 < pass->past_batch ? &batches[past + 1].specks : NULL, tile,
                           canvas);
        for (size_t i = first; i < past; i++)
            sr_dashes_draw(&batches[i].dashes, tile, canvas);
    }
}

static void lay_pass(const sr_plan *plan, const sr_pass *pass, size_t tile, sr_canvas *canvas, sr_tile_scratch *scratch)
{
    const sr_depth *depth = &plan->backdrop.depth;
    const sr_layer *onto = &canvas->layer;
    if (pass->kind == SR_PASS_DIRECT) {
        sr_layer_copy(onto, &pass->drawn);
    } else if (pass->dirty) {
        lay_dirty_rects(onto, pass);
    } else if (pass->kind == SR_PASS_LAYER && pass->drawn_near.pixels) {
        sr_depth_composite(depth, onto, &pass->drawn, &pass->drawn_near, pass->level, pass->covers, pass->upsampling,
                           scratch->spare);
    } else if (pass->kind == SR_PASS_LAYER) {
        sr_layer_composite(onto, &pass->drawn, pass->level, pass->covers);
    } else {
        if (canvas->nearest > 0 && !canvas->inverse_depth)
            canvas->inverse_depth = sr_depth_tile(depth, onto->rect, scratch->inverse_depth);
        canvas->covers = pass->covers;
        sr_pass_draw_specks(plan, pass, tile, canvas);
    }
}

/* Light that is added leaves matter as it was, and matter dims the light behind it by what it adds to the coverage. So
 * `part` holds whichever of the two the passes since the last call could not add to, with the coverage of that time. */
SR_KERNEL(complement, (const sr_layer *part, const sr_layer *whole, float gain), (part, whole, gain))
{
    for (int y = whole->rect.y0; y < whole->rect.y1; y++) {
        sr_rgba *restrict own = sr_layer_at(part, whole->rect.x0, y);
        const sr_rgba *all = sr_layer_at(whole, whole->rect.x0, y);
        for (int x = 0; x < whole->rect.x1 - whole->rect.x0; x++) {
            const float left = gain > 0 ? gain : sr_min(sr_max(1 - all[x][3], 1e-6f) / sr_max(1 - own[x][3], 1e-6f), 1);
            own[x] = all[x] - own[x] * (sr_rgba){left, left, left, 0};
        }
    }
}

void sr_stack_matter(const sr_layer *light, const sr_layer *tile, float gain)
{
    complement(light, tile, gain);
}

bool sr_stack_tile(const sr_plan *plan, size_t pass_count, size_t tile, const sr_layer *onto, sr_layer *backdrop,
                   const sr_layer *light, sr_tile_scratch *scratch)
{
    sr_canvas canvas = {*onto, .nearest = sr_depth_nearest(&plan->backdrop.depth, onto->rect)};
    bool touched = sr_backdrop_touches(&plan->backdrop, tile);
    const bool apart = backdrop && touched && sr_stack_has_particles(plan, pass_count, tile);
    if (backdrop)
        *backdrop = apart ? sr_tile_layer(plan->shot.grid, tile, scratch->backdrop) : (sr_layer){onto->rect};
    if (touched)
        sr_backdrop_shade(&plan->backdrop, tile, apart ? backdrop : onto, plan->background);
    if (apart)
        copy_uncovered(onto, backdrop);
    bool adding = false;
    if (light)
        sr_layer_fill(light, (sr_rgba){0});
    for (size_t p = 0; p < pass_count; p++) {
        const sr_pass *pass = &plan->passes.items[p];
        if (!sr_pass_touches(plan, pass, tile))
            continue;
        if (!touched)
            sr_layer_fill(onto, plan->background);
        else if (pass->covers && !plan->shot.scene->linear)
            clamp_tile(onto);
        touched = true;
        if (light && pass->is_light != adding)
            complement(light, onto, 0);
        adding = pass->is_light;
        lay_pass(plan, pass, tile, &canvas, scratch);
    }
    for (int turn = adding; light && touched && turn < 2; turn++)
        complement(light, onto, 0);
    return touched;
}

typedef struct {
    const sr_plan *plan;
    size_t pass_count;
    const sr_layer *onto;
    sr_tile_scratch **scratches;
} stacking;

static void stack_tile(void *context, size_t item, int worker)
{
    const stacking *work = context;
    if (sr_rect_empty(sr_rect_meet(sr_tile_rect(work->plan->shot.grid, item), work->onto->rect)))
        return;
    sr_tile_scratch *scratch = sr_tile_scratch_of(&work->scratches[worker]);
    const sr_layer tile = sr_tile_layer(work->plan->shot.grid, item, scratch->picture);
    sr_layer backdrop;
    if (!sr_stack_tile(work->plan, work->pass_count, item, &tile, &backdrop, NULL, scratch))
        sr_layer_fill(&tile, work->plan->background);
    else if (!sr_stack_has_particles(work->plan, work->pass_count, item))
        copy_uncovered(&tile, &tile);
    sr_layer_copy(work->onto, &tile);
}

void sr_stack_until(const sr_plan *plan, size_t index, const sr_layer *onto, sr_pool *pool)
{
    const size_t workers = (size_t)sr_pool_threads(pool);
    stacking work = {plan, index, onto, sr_alloc(workers, sizeof(sr_tile_scratch *))};
    sr_pool_for(pool, sr_grid_tiles(plan->shot.grid), stack_tile, &work);
    for (size_t i = 0; i < workers; i++)
        free(work.scratches[i]);
    free(work.scratches);
}
