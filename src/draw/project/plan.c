#include "draw/project/plan.h"

#include "draw/project/occlusion.h"
#include "draw/project/order.h"

#include <stdlib.h>
#include <string.h>

enum { PARTICLES_A_BATCH = 8192, FEWEST_TO_SPLIT = 8192, GL_TILE = 64 };

typedef struct {
    sr_specks specks;
    sr_dashes dashes;
    sr_sprites sprites;
    sr_sort_keys order;
} unsorted;

typedef struct {
    sr_plan *plan;
    sr_pool *pool;
    unsorted *loose; /* one for each worker */
} planning;

void sr_plan_start(sr_plan *plan, const sr_draw_scene *scene, sr_render_settings settings)
{
    *plan = (sr_plan){
        {scene, settings, sr_grid_of(scene->width * settings.supersample, scene->height * settings.supersample)}};
    for (int channel = 0; channel < 3 && !scene->transparent; channel++)
        plan->background[channel] =
            scene->linear ? sr_srgb_to_linear(scene->background[channel]) : scene->background[channel];
}

void sr_plan_release(sr_plan *plan)
{
    for (size_t i = 0; i < plan->batches.count; i++) {
        sr_draw_batch *batch = &plan->batches.items[i];
        free(batch->sprites.items);
        for (int level = 0; level < SR_LEVELS; level++) {
            free(batch->quads[level].attributes.items);
            free(batch->quads[level].points.items);
            free(batch->quads[level].reaches.items);
            sr_upsampling_release(&batch->upsampling[level]);
            free(batch->quads[level].losses.items);
        }
        sr_dirty_rects_release(&batch->dirty);
        free(batch->models.items);
        sr_dash_bins_release(&batch->dashes);
        sr_speck_bins_release(&batch->specks);
    }
    for (size_t i = 0; i < plan->buffers.count; i++)
        free(plan->buffers.items[i].layer.pixels);
    free(plan->batches.items);
    free(plan->buffers.items);
    free(plan->passes.items);
    free(plan->models.items);
    sr_backdrop_release(&plan->backdrop);
    if (plan->mirror)
        sr_plan_release(plan->mirror);
    free(plan->mirror);
}

static sr_blend_class class_of(const sr_plan *plan, const sr_look *look)
{
    return plan->shot.settings.quality == SR_REFERENCE ? SR_BLEND_DIRECT : look->blend.class;
}

static size_t share_out(sr_plan *plan, const sr_slice *slices, size_t slice_count)
{
    size_t used = 0;
    for (size_t i = 0, load = 0; i < slice_count; i++) {
        const sr_look *look = plan->shot.scene->looks[slices[i].source->emitter->rank];
        if (!sr_figure_shows(look->figure))
            continue;
        if (!used || plan->batches.items[used - 1].look != look || load >= PARTICLES_A_BATCH) {
            if (used++ == plan->batches.count)
                SR_PUSH(plan->batches, (sr_draw_batch){0});
            plan->batches.items[used - 1].look = look;
            plan->batches.items[used - 1].slices = &slices[i];
            plan->batches.items[used - 1].slice_count = load = 0;
        }
        plan->batches.items[used - 1].slice_count++;
        load += (size_t)slices[i].batch->count;
    }
    return used;
}

static void project(sr_draw_batch *batch, const sr_projecting *job)
{
    job->sprites->count = batch->models.count = 0;
    for (size_t i = 0; i < batch->slice_count; i++)
        sr_project_slice(job, &batch->slices[i]);
}

/* Leaves the loose ones empty. */
static void bin(sr_draw_batch *batch, unsorted *loose, sr_grid grid)
{
    sr_specks_bin(&batch->specks, &loose->specks, grid);
    sr_dashes_bin(&batch->dashes, &loose->dashes, grid);
    batch->speck_count = loose->specks.count;
    batch->dash_count = loose->dashes.count;
    loose->specks.count = loose->dashes.count = 0;
}

/* Where one batch ends and the next begins depends on the dead lanes among the living, and so on the frames that came
 * before. Nothing that shows may be decided for a batch: sprites wait for their whole emitter. */
static void fill_batch(void *context, size_t item, int worker)
{
    const planning *work = context;
    const sr_plan *plan = work->plan;
    sr_draw_batch *batch = &plan->batches.items[item];
    const sr_blend_class class = class_of(plan, batch->look);
    const bool shrinks = class == SR_BLEND_ADD || (class == SR_BLEND_OVER && !batch->look->figure->corners);
    unsorted loose = work->loose[worker];
    for (int level = 0; level < SR_LEVELS; level++)
        sr_quads_clear(&batch->quads[level], &plan->shot, batch->look);
    project(batch, &(sr_projecting){&plan->shot, batch->look, &batch->sprites, shrinks ? &loose.specks : NULL,
                                    shrinks ? &loose.dashes : NULL, &batch->models});
    bin(batch, &loose, plan->shot.grid);

    /* A reflection is dimmed and blurred, which hides a coarser layer, unless the image is very small already. */
    const bool hidden = plan->shrink == 2;
    sr_lod_start(&batch->lod, batch->look, hidden ? SR_DRAFT : plan->shot.settings.quality,
                 plan->shot.scene->world != NULL);

    work->loose[worker] = loose;
}

/* Neighbours of one kind share a pass. */
static void add_pass(sr_plan *plan, sr_pass pass)
{
    bool has_specks = false;
    for (size_t i = pass.first_batch; i < pass.past_batch; i++) {
        pass.bounds = sr_rect_join(pass.bounds, plan->batches.items[i].quads[pass.level].bounds);
        has_specks |= plan->batches.items[i].specks.ends.count > 0 || plan->batches.items[i].dashes.ends.count > 0;
    }
    pass.bounds = sr_rect_meet(pass.bounds, sr_level_rect(plan->shot.grid, pass.level));
    if (pass.kind == SR_PASS_SPECKS ? !has_specks : sr_rect_empty(pass.bounds))
        return;
    sr_pass *last = plan->passes.count ? &plan->passes.items[plan->passes.count - 1] : NULL;
    if (last && last->kind == pass.kind && last->level == pass.level && last->covers == pass.covers &&
        last->is_light == pass.is_light && last->past_batch == pass.first_batch) {
        last->past_batch = pass.past_batch;
        last->bounds = sr_rect_join(last->bounds, pass.bounds);
    } else {
        SR_PUSH(plan->passes, pass);
    }
}

/* llvmpipe draws a tile at a time, and finds its primitives sooner if they came together. */
static void add_by_tile(sr_draw_batch *batch, sr_grid grid, sr_sort_keys *order)
{
    const sr_sprite *sprites = batch->sprites.items;
    uint64_t *keys = sr_sort_keys_start(order, batch->sprites.count);
    for (size_t i = 0; i < order->count; i++) {
        const uint32_t column = (uint32_t)sr_clamp(sprites[i].x, 0, (float)grid.width) / GL_TILE,
                       row = (uint32_t)sr_clamp(sprites[i].y, 0, (float)grid.height) / GL_TILE;
        keys[i] = sr_sort_key(row << 16 | column, i);
    }
    sr_sort_by_keys(order);
    for (size_t i = 0; i < order->count; i++) {
        const sr_sprite *sprite = &sprites[sr_sorted_index(order, i)];
        const int level = sr_sprite_level(sprite, &batch->lod);
        sr_quads_add(&batch->quads[level], sprite, batch->look, level);
    }
}

static void plan_additive(const planning *work, size_t first, size_t past)
{
    sr_plan *plan = work->plan;
    sr_draw_batch *batches = plan->batches.items;
    for (size_t own = first, next = first; own < past; own = next) {
        while (next < past && batches[next].look == batches[own].look)
            next++;
        sr_order_sprites(&batches[own], next - own, &work->loose->order);
        add_by_tile(&batches[own], plan->shot.grid, &work->loose->order);
    }
    for (int level = SR_LEVELS - 1; level >= 0; level--)
        add_pass(plan, (sr_pass){SR_PASS_LAYER, level, false, first, past, .is_light = true});
    add_pass(plan, (sr_pass){SR_PASS_SPECKS, 0, false, first, past, .is_light = true});
}

typedef struct {
    const planning *work;
    sr_draw_batch *batches;
    bool splits, moving;
    sr_coarse_depth shadow;
} sifting;

static void refill_batch(void *context, size_t item, int worker)
{
    const sifting *sift = context;
    const sr_shot *shot = &sift->work->plan->shot;
    sr_draw_batch *batch = &sift->batches[item];
    if (batch->speck_count + batch->dash_count == 0)
        return;
    unsorted loose = sift->work->loose[worker];
    project(batch, &(sr_projecting){shot, batch->look, &loose.sprites, .models = &batch->models});
    if (sift->splits)
        sr_sprites_shrink(&(sr_projecting){shot, batch->look, &loose.sprites, &loose.specks, &loose.dashes},
                          &sift->shadow, sift->moving);
    batch->sprites.count = loose.sprites.count;
    if (loose.sprites.count)
        memcpy(SR_RESERVE(batch->sprites, loose.sprites.count), loose.sprites.items,
               loose.sprites.count * sizeof(sr_sprite));
    bin(batch, &loose, shot->grid);
    sift->work->loose[worker] = loose;
}

/* Specks, dashes and sprites are drawn apart, so an emitter that has more than one kind is projected again to keep its
 * order. That costs less than keeping every particle as a sprite until its kinds are known. False if none stay small.
 */
static bool settle_kinds(const planning *work, sr_draw_batch *batches, size_t count)
{
    size_t large = 0, specks = 0, dashes = 0;
    for (size_t i = 0; i < count; i++) {
        large += batches[i].sprites.count;
        specks += batches[i].speck_count;
        dashes += batches[i].dash_count;
    }
    const size_t small = specks + dashes;
    if ((large > 0) + (specks > 0) + (dashes > 0) < 2)
        return small > 0;
    /* Quads show small shapes a little better, so they stay unless there is much to save. */
    sifting sift = {work, batches, !large || (large <= small && large + small >= FEWEST_TO_SPLIT), dashes > 0};
    for (size_t i = 0; sift.splits && i < count; i++)
        sr_coarse_depth_add(&sift.shadow, work->plan->shot.grid, &batches[i].sprites);
    sr_pool_for(work->pool, count, refill_batch, &sift);
    free(sift.shadow.items);
    return sift.splits;
}

/* One emitter whose order matters: its first batch takes all its sprites. */
static void plan_ordered(const planning *work, size_t first, size_t past)
{
    sr_plan *plan = work->plan;
    sr_draw_batch *batch = &plan->batches.items[first];
    if (settle_kinds(work, batch, past - first)) {
        sr_order_bins(batch, past - first, plan->shot.grid, work->pool);
        add_pass(plan, (sr_pass){SR_PASS_SPECKS, 0, true, first, past});
    }
    sr_sort_keys *order = &work->loose->order;
    sr_order_sprites(batch, past - first, order);
    const bool direct = class_of(plan, batch->look) == SR_BLEND_DIRECT;
    const int level = direct ? 0 : sr_sprites_level(&batch->sprites, &batch->lod);
    batch->quads[level].culled =
        !direct && level == 0 && sr_occlusion_cull(&batch->sprites, order, batch->look, &plan->shot);
    for (size_t i = 0; i < order->count; i++)
        sr_quads_add(&batch->quads[level], &batch->sprites.items[sr_sorted_index(order, i)], batch->look, level);
    add_pass(plan, (sr_pass){direct ? SR_PASS_DIRECT : SR_PASS_LAYER, level, true, first, past,
                             .is_light = !batch->look->blend.covers});
}

static void plan_shot(sr_plan *plan, const sr_slice *slices, size_t slice_count, sr_pool *pool)
{
    plan->passes.count = plan->models.count = 0;
    const size_t used = share_out(plan, slices, slice_count);
    planning work = {plan, pool, sr_alloc((size_t)sr_pool_threads(pool), sizeof(unsorted))};
    sr_pool_for(pool, used, fill_batch, &work);

    const sr_draw_batch *batches = plan->batches.items;
    for (size_t i = 0; i < used; i++)
        for (size_t s = 0; s < batches[i].models.count; s++)
            SR_PUSH(plan->models, batches[i].models.items[s]);
    for (size_t first = 0, past = 0; first < used; first = past) {
        const bool additive = class_of(plan, batches[first].look) == SR_BLEND_ADD;
        while (past < used && (additive ? class_of(plan, batches[past].look) == SR_BLEND_ADD
                                        : batches[past].look == batches[first].look))
            past++;
        if (additive)
            plan_additive(&work, first, past);
        else
            plan_ordered(&work, first, past);
    }
    for (int i = 0; i < sr_pool_threads(pool); i++) {
        free(work.loose[i].specks.items);
        free(work.loose[i].dashes.items);
        free(work.loose[i].sprites.items);
        free(work.loose[i].order.items);
    }
    free(work.loose);
}

static void aim(sr_shot *shot)
{
    const sr_camera *camera = &shot->scene->camera;
    shot->view = sr_camera_view(camera, shot->seconds, shot->grid.width, shot->grid.height);
    shot->later = sr_camera_later(camera, shot->seconds, shot->shutter, shot->grid.width, shot->grid.height);
    if (shot->mirrored) {
        shot->view = sr_view_mirrored(shot->view, shot->water);
        shot->later = sr_view_mirrored(shot->later, shot->water);
    }
}

static void plan_mirror(sr_plan *plan, float level, float ripple, const sr_slice *slices, size_t slice_count,
                        sr_pool *pool)
{
    if (!plan->mirror) {
        plan->mirror = sr_alloc(1, sizeof *plan);
        sr_plan_start(plan->mirror, plan->shot.scene, plan->shot.settings);
    }
    sr_shot *shot = &plan->mirror->shot;
    *shot = plan->shot;
    const int shrink = plan->mirror->shrink = sr_water_shrink(shot, ripple);
    shot->grid = sr_grid_of((shot->grid.width + shrink - 1) / shrink, (shot->grid.height + shrink - 1) / shrink);
    shot->mirrored = true;
    shot->water = level;
    aim(shot);
    plan_shot(plan->mirror, slices, slice_count, pool);
}

void sr_plan_frame(sr_plan *plan, const sr_slice *slices, size_t slice_count, double seconds, double frame_seconds,
                   sr_pool *pool)
{
    sr_shot *shot = &plan->shot;
    shot->seconds = seconds;
    shot->shutter = sr_shot_value(shot, &shot->scene->camera.shutter).x / 360 * (float)frame_seconds;
    aim(shot);
    sr_lighting_gather(&plan->lighting, shot, slices, slice_count, pool);
    shot->lighting = &plan->lighting;
    if (shot->scene->world) {
        plan->air = sr_atmosphere_of(shot);
        shot->air = &plan->air;
    }
    plan_shot(plan, slices, slice_count, pool);
    float level = 0, ripple = 0;
    plan->mirrors = sr_world_mirrors(shot, &level, &ripple);
    if (plan->mirrors)
        plan_mirror(plan, level, ripple, slices, slice_count, pool);
}
