#include "draw/project/plan.h"

#include "draw/project/occlusion.h"
#include "draw/project/order.h"

#include <stdlib.h>
#include <string.h>

enum { PARTICLES_A_PARCEL = 8192, FEWEST_TO_SPLIT = 8192, GL_TILE = 64 };

typedef struct {
    sr_specks specks;
    sr_dashes dashes;
    sr_marks marks;
    sr_ranks ranks;
} unsorted;

typedef struct {
    sr_plan *plan;
    sr_pool *pool;
    unsorted *loose; /* one for each worker */
} planning;

void sr_plan_start(sr_plan *plan, sr_shoot shoot)
{
    const sr_scenery *scenery = shoot.scenery;
    *plan = (sr_plan){shoot,
                      {scenery, shoot.quality,
                       sr_grid_of(scenery->width * shoot.supersample, scenery->height * shoot.supersample),
                       .on_gpu = shoot.on_gpu}};
    for (int channel = 0; channel < 3 && !scenery->transparent; channel++)
        plan->background[channel] =
            scenery->linear ? sr_srgb_to_linear(scenery->background[channel]) : scenery->background[channel];
}

void sr_plan_release(sr_plan *plan)
{
    for (size_t i = 0; i < plan->parcels.count; i++) {
        sr_parcel *parcel = &plan->parcels.items[i];
        free(parcel->marks.items);
        for (int level = 0; level < SR_LEVELS; level++) {
            free(parcel->quads[level].attributes.items);
            free(parcel->quads[level].points.items);
            free(parcel->quads[level].reaches.items);
            sr_junctions_release(&parcel->junctions[level]);
            free(parcel->quads[level].losses.items);
        }
        sr_patches_release(&parcel->patches);
        free(parcel->solids.items);
        sr_dash_bins_release(&parcel->dashes);
        sr_speck_bins_release(&parcel->specks);
    }
    for (size_t i = 0; i < plan->sheets.count; i++)
        free(plan->sheets.items[i].layer.pixels);
    free(plan->parcels.items);
    free(plan->sheets.items);
    free(plan->passes.items);
    free(plan->solids.items);
    sr_backdrop_release(&plan->backdrop);
    if (plan->mirror)
        sr_plan_release(plan->mirror);
    free(plan->mirror);
}

static sr_blend_class class_of(const sr_plan *plan, const sr_look *look)
{
    return plan->shoot.quality == SR_REFERENCE ? SR_BLEND_DIRECT : look->blend.class;
}

static size_t share_out(sr_plan *plan, const sr_slice *slices, size_t slice_count)
{
    size_t used = 0;
    for (size_t i = 0, load = 0; i < slice_count; i++) {
        const sr_look *look = plan->shoot.scenery->looks[slices[i].source->emitter->rank];
        if (!sr_figure_shows(look->figure))
            continue;
        if (!used || plan->parcels.items[used - 1].look != look || load >= PARTICLES_A_PARCEL) {
            if (used++ == plan->parcels.count)
                SR_PUSH(plan->parcels, (sr_parcel){0});
            plan->parcels.items[used - 1].look = look;
            plan->parcels.items[used - 1].slices = &slices[i];
            plan->parcels.items[used - 1].slice_count = load = 0;
        }
        plan->parcels.items[used - 1].slice_count++;
        load += (size_t)slices[i].batch->count;
    }
    return used;
}

static void project(sr_parcel *parcel, const sr_projecting *job)
{
    job->marks->count = parcel->solids.count = 0;
    for (size_t i = 0; i < parcel->slice_count; i++)
        sr_project_slice(job, &parcel->slices[i]);
}

/* Leaves the loose ones empty. */
static void bin(sr_parcel *parcel, unsorted *loose, sr_grid grid)
{
    sr_specks_bin(&parcel->specks, &loose->specks, grid);
    sr_dashes_bin(&parcel->dashes, &loose->dashes, grid);
    parcel->speck_count = loose->specks.count;
    parcel->dash_count = loose->dashes.count;
    loose->specks.count = loose->dashes.count = 0;
}

/* Where one parcel ends and the next begins depends on the dead lanes among the living, and so on the frames that came
 * before. Nothing that shows may be decided for a parcel: marks wait for their whole emitter. */
static void fill_parcel(void *context, size_t item, int worker)
{
    const planning *work = context;
    const sr_plan *plan = work->plan;
    sr_parcel *parcel = &plan->parcels.items[item];
    const sr_blend_class class = class_of(plan, parcel->look);
    const bool shrinks = class == SR_BLEND_ADD || (class == SR_BLEND_OVER && !parcel->look->figure->corners);
    unsorted loose = work->loose[worker];
    for (int level = 0; level < SR_LEVELS; level++)
        sr_quads_clear(&parcel->quads[level], &plan->shot, parcel->look);
    project(parcel, &(sr_projecting){&plan->shot, parcel->look, &parcel->marks, shrinks ? &loose.specks : NULL,
                                     shrinks ? &loose.dashes : NULL, &parcel->solids});
    bin(parcel, &loose, plan->shot.grid);

    /* A reflection is dimmed and blurred, which hides a coarser layer, unless the image is very small already. */
    const bool hidden = plan->shrink == 2;
    sr_needs_work_out(&parcel->needs, parcel->look, hidden ? SR_DRAFT : plan->shoot.quality,
                      plan->shot.scenery->world != NULL);

    work->loose[worker] = loose;
}

/* Neighbours of one kind share a pass. */
static void add_pass(sr_plan *plan, sr_pass pass)
{
    bool has_specks = false;
    for (size_t i = pass.first_parcel; i < pass.past_parcel; i++) {
        pass.bounds = sr_rect_join(pass.bounds, plan->parcels.items[i].quads[pass.level].bounds);
        has_specks |= plan->parcels.items[i].specks.ends.count > 0 || plan->parcels.items[i].dashes.ends.count > 0;
    }
    pass.bounds = sr_rect_meet(pass.bounds, sr_level_rect(plan->shot.grid, pass.level));
    if (pass.kind == SR_PASS_SPECKS ? !has_specks : sr_rect_empty(pass.bounds))
        return;
    sr_pass *last = plan->passes.count ? &plan->passes.items[plan->passes.count - 1] : NULL;
    if (last && last->kind == pass.kind && last->level == pass.level && last->covers == pass.covers &&
        last->is_light == pass.is_light && last->past_parcel == pass.first_parcel) {
        last->past_parcel = pass.past_parcel;
        last->bounds = sr_rect_join(last->bounds, pass.bounds);
    } else {
        SR_PUSH(plan->passes, pass);
    }
}

/* llvmpipe draws a tile at a time, and finds its primitives sooner if they came together. */
static void add_by_tile(sr_parcel *parcel, sr_grid grid, sr_ranks *ranks)
{
    const sr_mark *marks = parcel->marks.items;
    uint64_t *keys = sr_ranks_start(ranks, parcel->marks.count);
    for (size_t i = 0; i < ranks->count; i++) {
        const uint32_t column = (uint32_t)sr_clamp(marks[i].x, 0, (float)grid.width) / GL_TILE,
                       row = (uint32_t)sr_clamp(marks[i].y, 0, (float)grid.height) / GL_TILE;
        keys[i] = sr_rank(row << 16 | column, i);
    }
    sr_ranks_sort(ranks);
    for (size_t i = 0; i < ranks->count; i++) {
        const sr_mark *mark = &marks[sr_ranked(ranks, i)];
        const int level = sr_mark_level(mark, &parcel->needs);
        sr_quads_add(&parcel->quads[level], mark, parcel->look, level);
    }
}

static void plan_additive(const planning *work, size_t first, size_t past)
{
    sr_plan *plan = work->plan;
    sr_parcel *parcels = plan->parcels.items;
    for (size_t own = first, next = first; own < past; own = next) {
        while (next < past && parcels[next].look == parcels[own].look)
            next++;
        sr_order_marks(&parcels[own], next - own, &work->loose->ranks);
        add_by_tile(&parcels[own], plan->shot.grid, &work->loose->ranks);
    }
    for (int level = SR_LEVELS - 1; level >= 0; level--)
        add_pass(plan, (sr_pass){SR_PASS_LAYER, level, false, first, past, .is_light = true});
    add_pass(plan, (sr_pass){SR_PASS_SPECKS, 0, false, first, past, .is_light = true});
}

typedef struct {
    const planning *work;
    sr_parcel *parcels;
    bool splits, moving;
    sr_shadow shadow;
} sifting;

static void refill_parcel(void *context, size_t item, int worker)
{
    const sifting *sift = context;
    const sr_shot *shot = &sift->work->plan->shot;
    sr_parcel *parcel = &sift->parcels[item];
    if (parcel->speck_count + parcel->dash_count == 0)
        return;
    unsorted loose = sift->work->loose[worker];
    project(parcel, &(sr_projecting){shot, parcel->look, &loose.marks, .solids = &parcel->solids});
    if (sift->splits)
        sr_marks_shrink(&(sr_projecting){shot, parcel->look, &loose.marks, &loose.specks, &loose.dashes}, &sift->shadow,
                        sift->moving);
    parcel->marks.count = loose.marks.count;
    if (loose.marks.count)
        memcpy(SR_RESERVE(parcel->marks, loose.marks.count), loose.marks.items, loose.marks.count * sizeof(sr_mark));
    bin(parcel, &loose, shot->grid);
    sift->work->loose[worker] = loose;
}

/* Specks, dashes and marks are drawn apart, so an emitter that has more than one kind is projected again to keep its
 * order. That costs less than keeping every particle as a mark until its kinds are known. False if none stay small. */
static bool settle_kinds(const planning *work, sr_parcel *parcels, size_t count)
{
    size_t large = 0, specks = 0, dashes = 0;
    for (size_t i = 0; i < count; i++) {
        large += parcels[i].marks.count;
        specks += parcels[i].speck_count;
        dashes += parcels[i].dash_count;
    }
    const size_t small = specks + dashes;
    if ((large > 0) + (specks > 0) + (dashes > 0) < 2)
        return small > 0;
    /* Quads show small shapes a little better, so they stay unless there is much to save. */
    sifting sift = {work, parcels, !large || (large <= small && large + small >= FEWEST_TO_SPLIT), dashes > 0};
    for (size_t i = 0; sift.splits && i < count; i++)
        sr_shadow_cast(&sift.shadow, work->plan->shot.grid, &parcels[i].marks);
    sr_pool_for(work->pool, count, refill_parcel, &sift);
    free(sift.shadow.items);
    return sift.splits;
}

/* One emitter whose order matters: its first parcel takes all its marks. */
static void plan_ordered(const planning *work, size_t first, size_t past)
{
    sr_plan *plan = work->plan;
    sr_parcel *parcel = &plan->parcels.items[first];
    if (settle_kinds(work, parcel, past - first)) {
        sr_order_bins(parcel, past - first, plan->shot.grid, work->pool);
        add_pass(plan, (sr_pass){SR_PASS_SPECKS, 0, true, first, past});
    }
    sr_ranks *ranks = &work->loose->ranks;
    sr_order_marks(parcel, past - first, ranks);
    const bool direct = class_of(plan, parcel->look) == SR_BLEND_DIRECT;
    const int level = direct ? 0 : sr_marks_level(&parcel->marks, &parcel->needs);
    parcel->quads[level].culled =
        !direct && level == 0 && sr_occlusion_cull(&parcel->marks, ranks, parcel->look, &plan->shot);
    for (size_t i = 0; i < ranks->count; i++)
        sr_quads_add(&parcel->quads[level], &parcel->marks.items[sr_ranked(ranks, i)], parcel->look, level);
    add_pass(plan, (sr_pass){direct ? SR_PASS_DIRECT : SR_PASS_LAYER, level, true, first, past,
                             .is_light = !parcel->look->blend.covers});
}

static void plan_shot(sr_plan *plan, const sr_slice *slices, size_t slice_count, sr_pool *pool)
{
    plan->passes.count = plan->solids.count = 0;
    const size_t used = share_out(plan, slices, slice_count);
    planning work = {plan, pool, sr_alloc((size_t)sr_pool_threads(pool), sizeof(unsorted))};
    sr_pool_for(pool, used, fill_parcel, &work);

    const sr_parcel *parcels = plan->parcels.items;
    for (size_t i = 0; i < used; i++)
        for (size_t s = 0; s < parcels[i].solids.count; s++)
            SR_PUSH(plan->solids, parcels[i].solids.items[s]);
    for (size_t first = 0, past = 0; first < used; first = past) {
        const bool additive = class_of(plan, parcels[first].look) == SR_BLEND_ADD;
        while (past < used && (additive ? class_of(plan, parcels[past].look) == SR_BLEND_ADD
                                        : parcels[past].look == parcels[first].look))
            past++;
        if (additive)
            plan_additive(&work, first, past);
        else
            plan_ordered(&work, first, past);
    }
    for (int i = 0; i < sr_pool_threads(pool); i++) {
        free(work.loose[i].specks.items);
        free(work.loose[i].dashes.items);
        free(work.loose[i].marks.items);
        free(work.loose[i].ranks.items);
    }
    free(work.loose);
}

static void aim(sr_shot *shot)
{
    const sr_camera *camera = &shot->scenery->camera;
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
        sr_plan_start(plan->mirror, plan->shoot);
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
    shot->shutter = sr_shot_value(shot, &shot->scenery->camera.shutter).x / 360 * (float)frame_seconds;
    aim(shot);
    sr_lighting_gather(&plan->lighting, shot, slices, slice_count, pool);
    shot->lighting = &plan->lighting;
    if (shot->scenery->world) {
        plan->air = sr_air_of(shot);
        shot->air = &plan->air;
    }
    plan_shot(plan, slices, slice_count, pool);
    float level = 0, ripple = 0;
    plan->mirrors = sr_world_mirrors(shot, &level, &ripple);
    if (plan->mirrors)
        plan_mirror(plan, level, ripple, slices, slice_count, pool);
}
