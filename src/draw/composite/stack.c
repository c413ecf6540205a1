#include "draw/composite/stack.h"

#include "draw/image/resample.h"

#include <stdlib.h>

sr_tile_scratch *sr_tile_scratch_of(sr_tile_scratch **scratch)
{
    if (!*scratch) {
        /* Kernels run into the rims, where garbage might be slow to add. */
        *scratch = sr_alloc_aligned(sizeof **scratch);
        memset((*scratch)->picture, 0, sizeof(*scratch)->picture);
        memset((*scratch)->backdrop, 0, sizeof(*scratch)->backdrop);
        (*scratch)->occluders.cleared = false;
        (*scratch)->order = (sr_sort_keys){0};
        memset((void *)(*scratch)->front, 0, sizeof(*scratch)->front);
    }
    return *scratch;
}

void sr_tile_scratch_free(sr_tile_scratch **scratch)
{
    if (*scratch)
        free((*scratch)->order.items);
    for (size_t i = 0; *scratch && i < SR_COUNT((*scratch)->front); i++)
        free((*scratch)->front[i]);
    free(*scratch);
    *scratch = NULL;
}

void sr_stack_start(sr_stack *stack, const sr_plan *plan)
{
    stack->plan = plan;
    stack->images.count = stack->sources.count = stack->front_count = 0;
    stack->flat_has_backdrop = !plan->shot.scene->linear;
    for (size_t i = 0; i < plan->passes.count; i++) {
        stack->flat_has_backdrop |= plan->passes.items[i].kind == SR_PASS_DIRECT;
        SR_PUSH(stack->images, (sr_pass_image){0});
    }
    for (const sr_draw_batch *batch = plan->batches.items; batch < plan->batches.items + plan->batches.count; batch++)
        SR_PUSH(stack->sources, (sr_splat_source){&batch->splats, batch->look});
    while (stack->flat.count < sr_grid_tiles(plan->shot.grid))
        SR_PUSH(stack->flat, (sr_flat_tile){0});
    for (size_t i = 0; i < stack->flat.count; i++)
        stack->flat.items[i].pass_count = 0;
}

void sr_stack_release(sr_stack *stack)
{
    sr_backdrop_release(&stack->backdrop);
    for (size_t i = 0; i < stack->flat.count; i++) {
        free(stack->flat.items[i].pixels);
        free(stack->flat.items[i].light);
    }
    for (size_t i = 0; i < stack->scratches.count; i++)
        sr_tile_scratch_free(&stack->scratches.items[i]);
    free(stack->images.items);
    free(stack->sources.items);
    free(stack->flat.items);
    free((void *)stack->scratches.items);
}

bool sr_stack_touches(const sr_stack *stack, size_t pass, size_t tile)
{
    const sr_pass *own = &stack->plan->passes.items[pass];
    const sr_splat *splat = NULL;
    for (size_t i = own->first_batch; own->kind == SR_PASS_SPLATS && i < own->past_batch; i++)
        if (sr_splats_in(stack->sources.items[i].splats, tile, &splat))
            return true;
    const sr_rect area = sr_tile_rect(stack->plan->shot.grid, tile), drawn = stack->images.items[pass].layer.rect;
    if (sr_rect_empty(drawn) || sr_rect_empty(sr_rect_meet(sr_layer_reach(drawn, own->level), area)))
        return false;
    const sr_rect *rect = NULL;
    for (const sr_rect *past = own->dirty ? sr_dirty_rects_near(own->dirty, area, &rect) : NULL; rect != past; rect++)
        if (!sr_rect_empty(sr_rect_meet(*rect, area)))
            return true;
    return !own->dirty;
}

static bool has_own_particles(const sr_stack *stack, size_t tile)
{
    for (size_t pass = 0; pass < stack->images.count; pass++)
        if (sr_stack_touches(stack, pass, tile))
            return true;
    return stack->flat.items[tile].pass_count > 0;
}

bool sr_stack_has_particles(const sr_stack *stack, size_t tile)
{
    bool any = has_own_particles(stack, tile);
    for (size_t i = 0; !any && i < stack->front_count; i++)
        any = has_own_particles(&stack->fronts[i], tile);
    return any;
}

SR_PUBLIC_KERNEL(sr_tile_clamp, (const sr_layer *tile), (tile))
{
    const int count = (tile->rect.x1 - tile->rect.x0) * 4;
    for (int y = tile->rect.y0; y < tile->rect.y1; y++) {
        float *row = (float *)sr_layer_at(tile, tile->rect.x0, y);
        for (int i = 0; i < count; i++)
            row[i] = sr_clamp(row[i], 0, 1);
    }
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

void sr_stack_splat(const sr_stack *stack, size_t pass, size_t tile, const sr_canvas *canvas, sr_tile_scratch *scratch)
{
    const sr_pass *own = &stack->plan->passes.items[pass];
    sr_canvas onto = *canvas;
    onto.covers = own->covers;
    sr_splat_tile(&onto, stack->sources.items + own->first_batch, own->past_batch - own->first_batch, tile,
                  &scratch->order);
}

static void composite_pass(const sr_stack *stack, size_t index, size_t tile, sr_canvas *canvas,
                           sr_tile_scratch *scratch)
{
    const sr_pass *pass = &stack->plan->passes.items[index];
    const sr_pass_image *image = &stack->images.items[index];
    const sr_depth *depth = &stack->backdrop.depth;
    const sr_layer *onto = &canvas->layer;
    if (pass->kind == SR_PASS_SPLATS) {
        if (canvas->nearest < INFINITY && !canvas->occluders)
            canvas->occluders = sr_depth_occluders(depth, onto->rect, canvas->view->setback, &scratch->occluders);
        sr_stack_splat(stack, index, tile, canvas, scratch);
    } else if (pass->kind == SR_PASS_DIRECT) {
        sr_layer_copy(onto, &image->layer);
    } else if (pass->dirty) {
        const sr_rect *rect = NULL;
        for (const sr_rect *past = sr_dirty_rects_near(pass->dirty, onto->rect, &rect); rect < past; rect++) {
            const sr_layer part = sr_dirty_rects_part(pass->dirty, &image->layer, rect);
            sr_layer_composite(onto, &part, 0, pass->covers);
        }
    } else if (image->near.pixels) {
        sr_upsample(depth, onto, &image->layer, &image->near, pass->level, pass->covers, image->upsampling,
                    scratch->spare);
    } else {
        sr_layer_composite(onto, &image->layer, pass->level, pass->covers);
    }
}

/* Light that is added leaves matter as it was, and matter dims the light behind it by what it adds to the coverage. So
 * `part` holds whichever of the two the passes since the last call could not add to, with the coverage of that time. */
SR_PUBLIC_KERNEL(sr_tile_complement, (const sr_layer *part, const sr_layer *whole, float gain), (part, whole, gain))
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

/* Takes a tile that holds the passes before `first` on to `past`. `light` holds their light before and after. */
static void composite_passes(const sr_stack *stack, size_t first, size_t past, size_t tile, const sr_layer *onto,
                             const sr_layer *light, sr_tile_scratch *scratch)
{
    const sr_shot *shot = &stack->plan->shot;
    const float nearest = sr_depth_nearest(&stack->backdrop.depth, onto->rect);
    sr_canvas canvas = {*onto, &shot->view, .nearest = nearest > 0 ? 1 / nearest - shot->view.setback : INFINITY};
    bool adding = false, within_range = first == 0 && !sr_backdrop_touches(&stack->backdrop, tile);
    for (size_t index = first; index < past; index++) {
        const sr_pass *pass = &stack->plan->passes.items[index];
        if (!sr_stack_touches(stack, index, tile))
            continue;
        if (pass->covers && !shot->scene->linear && !within_range)
            sr_tile_clamp(onto);
        if (light && pass->is_light != adding)
            sr_tile_complement(light, onto, 0);
        adding = pass->is_light;
        within_range = false;
        composite_pass(stack, index, tile, &canvas, scratch);
    }
    for (int turn = adding; light && turn < 2; turn++)
        sr_tile_complement(light, onto, 0);
}

/* Starts a tile that has particles. The backdrop has no coverage in it, unless it is shaded straight onto it. */
static void start_tile(const sr_stack *stack, size_t tile, const sr_layer *onto, const sr_layer *backdrop)
{
    if (!sr_backdrop_touches(&stack->backdrop, tile))
        sr_layer_fill(onto, stack->plan->background);
    else if (backdrop)
        copy_uncovered(onto, backdrop);
    else
        sr_backdrop_shade(&stack->backdrop, tile, onto, stack->plan->background);
}

/* Particles and gases are turned once they are stacked, so that the colours of their pictures turn too. */
static void turn_hue(const sr_stack *stack, const sr_layer *onto, const sr_layer *backdrop, const sr_layer *light)
{
    bool mingled = false;
    for (size_t i = 0; i < stack->plan->batches.count; i++)
        mingled |= stack->plan->batches.items[i].look->blend.class == SR_BLEND_DIRECT;
    sr_rgba row[SR_TILE_WIDTH];
    for (int x = 0; x < SR_TILE_WIDTH; x++)
        row[x] = stack->plan->background;
    sr_hue_turn_layer(stack->plan->shot.hue, onto, backdrop ? backdrop : &(sr_layer){onto->rect, row}, mingled);
    if (light)
        sr_hue_turn_layer(stack->plan->shot.hue, light, NULL, mingled);
}

typedef struct {
    const sr_stack *stack;
    size_t tile;
    sr_tile_scratch *scratch;
} painting;

static void paint_tile(const void *context, int front, const sr_layer parts[SR_TILE_PARTS])
{
    const painting *work = context;
    const sr_stack *stack = front < 0 ? work->stack : &work->stack->fronts[front];
    const size_t tile = work->tile;
    const sr_layer *onto = &parts[SR_TILE_PICTURE],
                   *backdrop = parts[SR_TILE_BACKDROP].pixels ? &parts[SR_TILE_BACKDROP] : NULL,
                   *light = parts[SR_TILE_LIGHT].pixels ? &parts[SR_TILE_LIGHT] : NULL;
    const sr_flat_tile *flat = &stack->flat.items[tile];
    if (backdrop)
        sr_backdrop_shade(&stack->backdrop, tile, backdrop, stack->plan->background);
    const sr_layer kept = {onto->rect, flat->pass_count ? flat->pixels + SR_TILE_FIRST : NULL, SR_TILE_STRIDE};
    if (kept.pixels && stack->flat_has_backdrop)
        sr_layer_copy(onto, &kept);
    else
        start_tile(stack, tile, onto, backdrop);
    if (kept.pixels && !stack->flat_has_backdrop)
        sr_layer_composite(onto, &kept, 0, true);
    if (light && kept.pixels)
        sr_layer_copy(light, &(sr_layer){kept.rect, flat->light + SR_TILE_FIRST, kept.stride});
    else if (light)
        sr_layer_fill(light, (sr_rgba){0});
    composite_passes(stack, flat->pass_count, stack->images.count, tile, onto, light, work->scratch);
    if (stack->plan->shot.hue.turns > 0 && has_own_particles(stack, tile))
        turn_hue(stack, onto, backdrop, light);
}

bool sr_stack_tile(const sr_stack *stack, size_t tile, const sr_layer *onto, sr_layer *backdrop, const sr_layer *light,
                   sr_tile_scratch *scratch)
{
    const sr_shot *shot = &stack->plan->shot;
    const bool behind = sr_backdrop_touches(&stack->backdrop, tile), particles = sr_stack_has_particles(stack, tile);
    const bool turns = shot->hue.turns > 0;
    sr_layer unasked;
    backdrop = turns && !backdrop ? &unasked : backdrop;
    if (backdrop)
        *backdrop = behind && particles ? sr_tile_layer(shot->grid, tile, scratch->backdrop) : (sr_layer){onto->rect};
    if (!behind && !particles)
        return false;
    const sr_layer none = {0};
    const sr_layer parts[SR_TILE_PARTS] = {*onto, backdrop ? *backdrop : none, light ? *light : none};
    const painting work = {stack, tile, scratch};
    if (particles || shot->scene->world)
        sr_matting_paint(shot, tile, (sr_tile_painter){paint_tile, &work}, parts, scratch->front);
    else
        paint_tile(&work, -1, parts);
    return true;
}

static void paint_caught(const void *context, int front, const sr_layer parts[SR_TILE_PARTS])
{
    const painting *work = context;
    if (!sr_backdrop_catch(&(front < 0 ? work->stack : &work->stack->fronts[front])->backdrop, work->tile, parts))
        sr_layer_fill(parts, (sr_rgba){0});
}

bool sr_stack_catch(const sr_stack *stack, size_t tile, const sr_layer *onto, sr_tile_scratch *scratch)
{
    const sr_shot *shot = &stack->plan->shot;
    if (!shot->scene->world || !sr_matting_touches(shot, tile))
        return sr_backdrop_catch(&stack->backdrop, tile, onto);
    sr_matting_paint(shot, tile, (sr_tile_painter){paint_caught, &(painting){stack, tile}},
                     (sr_layer[SR_TILE_PARTS]){*onto}, scratch->front);
    return true;
}

typedef struct {
    sr_stack *stack;
    size_t pass_count;
    const sr_layer *onto;
} stacking;

static bool is_wanted(const stacking *work, size_t tile)
{
    return work->onto &&
           !sr_rect_empty(sr_rect_meet(sr_tile_rect(work->stack->plan->shot.grid, tile), work->onto->rect));
}

static void flatten_tile(void *context, size_t tile, int worker)
{
    const stacking *work = context;
    const sr_stack *stack = work->stack;
    const sr_shot *shot = &stack->plan->shot;
    sr_flat_tile *flat = &stack->flat.items[tile];
    bool needed = is_wanted(work, tile);
    for (size_t pass = flat->pass_count; !needed && pass < work->pass_count; pass++)
        needed = stack->plan->passes.items[pass].kind != SR_PASS_SPLATS && sr_stack_touches(stack, pass, tile);
    if (!needed)
        return;
    const sr_layer onto = sr_tile_layer_in(shot->grid, tile, &flat->pixels),
                   light = shot->scene->transparent ? sr_tile_layer_in(shot->grid, tile, &flat->light) : (sr_layer){0};
    if (!flat->pass_count && light.pixels)
        sr_layer_fill(&light, (sr_rgba){0});
    if (!flat->pass_count && stack->flat_has_backdrop) {
        start_tile(stack, tile, &onto, NULL);
        copy_uncovered(&onto, &onto);
    } else if (!flat->pass_count) {
        sr_layer_fill(&onto, (sr_rgba){0});
    }
    composite_passes(stack, flat->pass_count, work->pass_count, tile, &onto, light.pixels ? &light : NULL,
                     sr_tile_scratch_of(&stack->scratches.items[worker]));
    flat->pass_count = work->pass_count;
    if (work->onto)
        sr_layer_copy(work->onto, &onto);
}

static void copy_tile(void *context, size_t tile, int worker)
{
    const stacking *work = context;
    if (!is_wanted(work, tile))
        return;
    sr_tile_scratch *scratch = sr_tile_scratch_of(&work->stack->scratches.items[worker]);
    const sr_layer picture = sr_tile_layer(work->stack->plan->shot.grid, tile, scratch->picture);
    if (!sr_stack_tile(work->stack, tile, &picture, NULL, NULL, scratch))
        sr_layer_fill(&picture, work->stack->plan->background);
    sr_layer_copy(work->onto, &picture);
}

static void for_each_tile(stacking work, void (*visit)(void *context, size_t tile, int worker), sr_pool *pool)
{
    while (work.stack->scratches.count < (size_t)sr_pool_threads(pool))
        SR_PUSH(work.stack->scratches, NULL);
    sr_pool_for(pool, sr_grid_tiles(work.stack->plan->shot.grid), visit, &work);
}

void sr_stack_flatten(sr_stack *stack, size_t pass_count, const sr_layer *onto, sr_pool *pool)
{
    for_each_tile((stacking){stack, pass_count, onto}, flatten_tile, pool);
    for (size_t pass = 0; pass < pass_count; pass++)
        stack->images.items[pass] = (sr_pass_image){0};
}

void sr_stack_copy(sr_stack *stack, const sr_layer *onto, sr_pool *pool)
{
    for_each_tile((stacking){stack, .onto = onto}, copy_tile, pool);
}
