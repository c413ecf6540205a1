#include "draw/frame.h"

#include "draw/aov/aov_scene.h"
#include "draw/composite/fold.h"
#include "draw/volume/march.h"
#include "draw/volume/volume_light.h"

#include <stdlib.h>

static sr_grid shrunk_grid(sr_grid grid, int shrink)
{
    return sr_grid_of((grid.width + shrink - 1) / shrink, (grid.height + shrink - 1) / shrink);
}

static void aim(sr_shot *shot)
{
    const sr_camera pinned = sr_camera_pinned(&shot->scene->camera, shot->clip_seconds), *camera = &pinned;
    shot->view = sr_camera_view(camera, shot->seconds, shot->grid.width, shot->grid.height);
    shot->later =
        sr_camera_later(camera, shot->seconds, shot->shutter, shot->clip_shutter, shot->grid.width, shot->grid.height);
    shot->view = sr_adjust_view(&shot->scene->adjust, shot->clip_seconds, shot->view);
    shot->later = sr_adjust_later(&shot->scene->adjust, shot->clip_seconds, shot->clip_shutter, shot->later);
    if (shot->scene->aov == SR_AOV_MOTION)
        shot->next = sr_adjust_later(&shot->scene->adjust, shot->clip_seconds, shot->clip_frame_seconds,
                                     sr_camera_later(camera, shot->seconds, shot->frame_seconds,
                                                     shot->clip_frame_seconds, shot->grid.width, shot->grid.height));
}

/* False if no water reflects the shot. */
static bool aim_at_reflection(sr_shot *shot)
{
    float level = 0, ripple = 0;
    shot->left_out = sr_world_reflector(shot, &level, &ripple);
    if (!shot->left_out)
        return false;
    const int shrink = sr_water_shrink(shot, ripple);
    shot->grid = shrunk_grid(shot->grid, shrink);
    shot->secondary = true;
    shot->blurred = shrink == 2; /* one that is smaller still cannot spare more detail */
    shot->clip = (sr_clip_plane){{0, 1, 0}, level};
    aim(shot);
    shot->view = sr_view_reflected(shot->view, level);
    shot->later = sr_view_reflected(shot->later, level);
    return true;
}

static void plan_plate_effects(sr_frame_plan *frame, sr_shot shot, const sr_moment *moment, sr_pool *pool)
{
    sr_haze_find(&frame->haze, &shot, moment->slices, moment->slice_count, pool);
    frame->spills = sr_spill_shot(&shot, &frame->alone);
    if (!frame->spills)
        return;
    aim(&shot);
    sr_plan_shot(&frame->shots[SR_SPILL], &shot, moment->slices, moment->slice_count, pool);
}

bool sr_frame_projects_with_gl(const sr_draw_scene *scene)
{
    return scene->rig.shadowed && scene->world;
}

/* Model particles are found by projecting them, as yet with no shadows. */
static bool draw_shadow_maps(sr_frame_plan *frame, const sr_shot *shot, const sr_moment *moment,
                             sr_rasteriser *rasteriser, sr_pool *pool, sr_error *error)
{
    SR_ARRAY(sr_slice) solid = {0};
    for (size_t i = 0; i < moment->slice_count; i++)
        if (shot->scene->looks[moment->slices[i].source->rank]->figure == &sr_figure_model)
            SR_PUSH(solid, moment->slices[i]);
    sr_plan *plan = &frame->shots[SR_MAIN_SHOT];
    sr_plan_shot(plan, shot, solid.items, solid.count, pool);
    free(solid.items);
    bool ok = sr_models_check_triangles(&plan->models, error);
    for (int i = 0; ok && i < frame->lighting.shadow_count; i++)
        ok = sr_rasterise_shadow(rasteriser, &frame->shadows[i], &frame->casters[i], shot, &plan->models, pool, error);
    return ok;
}

/* `unfired` is the scene's light but for that of the gases' fires. */
static bool cast_shadows(sr_frame_plan *frame, const sr_shot *shot, const sr_moment *moment, sr_lighting *unfired,
                         sr_rasteriser *rasteriser, sr_pool *pool, sr_error *error)
{
    const int count = frame->lighting.shadow_count;
    for (const sr_lamp *lamp = unfired->lamps; lamp < unfired->lamps + unfired->exact_count; lamp++)
        if (lamp->shadow) {
            frame->shadows[lamp->shadow - 1].lamp = *lamp;
            frame->shadows[lamp->shadow - 1].media.count = 0;
        }
    if (count && shot->scene->world && !draw_shadow_maps(frame, shot, moment, rasteriser, pool, error))
        return false;
    sr_particle_medium_cast(&frame->smoke, shot->scene, moment->slices, moment->slice_count, frame->shadows, count,
                            pool);
    sr_volumes_cast(&frame->volumes, unfired, frame->shadows, pool);
    frame->lighting.shadows = unfired->shadows = frame->shadows;
    return true;
}

static bool light_frame(sr_frame_plan *frame, const sr_shot *shot, const sr_moment *moment, sr_rasteriser *rasteriser,
                        sr_pool *pool, sr_error *error)
{
    sr_clusters fires = sr_volumes_fires(&frame->volumes);
    sr_lighting_gather(&frame->lighting, shot, moment->slices, moment->slice_count, &fires, pool);
    free(fires.items);
    sr_lighting unfired = frame->lighting;
    if (frame->volumes.count && !shot->scene->rig.lit)
        unfired = sr_volume_default_lighting(&shot->view);
    else if (fires.count)
        sr_lighting_gather(&unfired, shot, moment->slices, moment->slice_count, &(sr_clusters){0}, pool);
    if (!cast_shadows(frame, shot, moment, &unfired, rasteriser, pool, error))
        return false;
    sr_volumes_light(&frame->volumes, &unfired, false, pool);
    return true;
}

static bool light_aov(sr_frame_plan *frame, const sr_shot *shot, const sr_moment *moment, sr_rasteriser *rasteriser,
                      sr_pool *pool, sr_error *error)
{
    frame->lighting = sr_aov_lighting(shot);
    if (!frame->lighting.lamp_count)
        return true;
    if (!cast_shadows(frame, shot, moment, &frame->lighting, rasteriser, pool, error))
        return false;
    sr_volumes_light(&frame->volumes, &frame->lighting, true, pool);
    return true;
}

static sr_shot shot_of(const sr_frame_plan *frame, const sr_draw_scene *scene, sr_render_settings settings,
                       const sr_moment *moment)
{
    sr_shot shot = {scene,
                    settings,
                    sr_grid_of(scene->width * settings.supersample, scene->height * settings.supersample),
                    moment->seconds,
                    .frame_seconds = (float)moment->frame_seconds,
                    .lighting = &frame->lighting,
                    .volumes = &frame->volumes,
                    .masks = scene->matte_count ? &frame->masks : NULL};
    shot.shutter = sr_shot_value(&shot, &scene->camera.shutter).x / 360 * (float)moment->frame_seconds;
    shot.clip_seconds = moment->clip_seconds;
    shot.clip_shutter = sr_shot_value(&shot, &scene->camera.shutter).x / 360 * moment->clip_frame_seconds;
    /* A tracked camera blurs a scene that stands still. */
    if (shot.shutter == 0 && shot.clip_shutter > 0 && scene->camera.tracking.track)
        shot.shutter = 1e-9f;
    shot.clip_frame_seconds = moment->clip_frame_seconds;
    if (!sr_aov_is_data(scene->aov))
        shot.hue = (sr_hue){sr_adjust_hue(&scene->adjust, moment->clip_seconds), scene->linear};
    aim(&shot);
    return shot;
}

void sr_frame_take_gases(sr_frame_plan *frame, const sr_draw_scene *scene, sr_render_settings settings,
                         const sr_moment *moment, sr_pool *pool)
{
    const sr_shot shot = shot_of(frame, scene, settings, moment);
    sr_volumes_take(&frame->volumes, &shot, moment->gases, moment->gas_count, pool);
}

bool sr_frame_project(sr_frame_plan *frame, const sr_draw_scene *scene, sr_render_settings settings,
                      const sr_moment *moment, sr_rasteriser *rasteriser, sr_pool *pool, sr_error *error)
{
    sr_shot shot = shot_of(frame, scene, settings, moment);
    if (scene->world) {
        frame->air = sr_atmosphere_of(&shot);
        shot.air = &frame->air;
    }
    if (!(scene->aov ? light_aov : light_frame)(frame, &shot, moment, rasteriser, pool, error))
        return false;
    sr_networks_find(&frame->networks, scene, moment->slices, moment->slice_count, pool);
    shot.networks = &frame->networks;
    sr_plan_shot(&frame->shots[SR_MAIN_SHOT], &shot, moment->slices, moment->slice_count, pool);
    if (frame->plate.light && !scene->aov)
        plan_plate_effects(frame, shot, moment, pool);
    frame->reflects = !scene->aov && aim_at_reflection(&shot);
    if (frame->reflects)
        sr_plan_shot(&frame->shots[SR_REFLECTION], &shot, moment->slices, moment->slice_count, pool);
    return sr_models_check_triangles(&frame->shots[SR_MAIN_SHOT].models, error);
}

void sr_frame_plan_release(sr_frame_plan *frame)
{
    for (int i = 0; i < SR_SHOTS; i++)
        sr_plan_release(&frame->shots[i]);
    for (int i = 0; i < SR_MAX_SHADOWS; i++) {
        sr_shadow_release(&frame->shadows[i]);
        sr_shadow_casters_release(&frame->casters[i]);
    }
    sr_networks_release(&frame->networks);
    sr_volumes_release(&frame->volumes);
    sr_arena_free(&frame->smoke.arena);
    sr_plate_release(&frame->plate);
    sr_masks_release(&frame->masks);
    free(frame->haze.shifts.layer.pixels);
}

/* One shot's passes on their way through GL. */
typedef struct {
    sr_stack *stack;
    sr_layer_pool *layers;
    sr_rasteriser *rasteriser;
    sr_pool *pool;
    sr_rect needed;
    int held; /* passes whose images are in the pool */
} rasterising;

static bool find_pictures(const rasterising *work, const sr_pass *pass, sr_error *error)
{
    for (size_t i = pass->first_batch; i < pass->past_batch; i++) {
        sr_splat_source *source = &work->stack->sources.items[i];
        if (source->splats->kinds & (1U << SR_SPLAT_ROUND | 1U << SR_SPLAT_SPRITE) &&
            !(source->chain = sr_rasterise_pictures(work->rasteriser, &work->stack->plan->shot, source->look, error)))
            return false;
    }
    return true;
}

/* As sr_rasterise_pass does for quads. */
static void march_volumes(const rasterising *work, int level, sr_hiding hiding, sr_pass_image *image)
{
    const sr_shot *shot = &work->stack->plan->shot;
    sr_depth *depth = &work->stack->backdrop.depth;
    const sr_ray_ends ends = {
        hiding == SR_HIDDEN_BY_PIXELS ? depth->inverse_depth.items : NULL,
        hiding == SR_HIDDEN_BY_RANGES ? sr_depth_reduce(depth, level, image->layer.rect)->around.items : NULL};
    sr_march(shot, level, ends, &image->layer, &image->near, work->pool);
    sr_upsampling *more = image->upsampling;
    if (more && sr_upsampling_find(more, depth, &image->layer, &image->near, level))
        sr_march(shot, level, (sr_ray_ends){.ranges = more->depths.items}, &more->far.layer, &more->near.layer,
                 work->pool);
    else
        image->upsampling = NULL;
}

static bool rasterise_pass(rasterising *work, size_t index, sr_error *error)
{
    sr_stack *stack = work->stack;
    const sr_plan *plan = stack->plan;
    const sr_pass *pass = &plan->passes.items[index];
    const sr_rect all = sr_level_rect(plan->shot.grid, pass->level);
    sr_rect bounds = pass->bounds;
    if (!pass->dirty)
        bounds.y0 = sr_max_int(bounds.y0, (work->needed.y0 >> pass->level) - SR_LAYER_MARGIN);
    if (sr_rect_empty(bounds))
        return true;
    /* So that memory does not grow with the number of passes. The flat tiles fill a frame, so less is not worth it. */
    const bool full = work->held >= 2 && (float)work->layers->taken > sr_rect_area(sr_level_rect(plan->shot.grid, 0));
    if (full || pass->kind == SR_PASS_DIRECT) {
        sr_stack_flatten(stack, index, NULL, work->pool);
        sr_layer_pool_reset(work->layers);
        work->held = 0;
    }
    work->held++;
    const sr_hiding hiding = sr_pass_hiding(plan, pass, &stack->backdrop.depth);
    sr_pass_image image = {pass->dirty
                               ? (sr_layer){bounds, sr_layer_pool_pixels(work->layers, pass->dirty->pixel_count)}
                               : sr_layer_pool_take(work->layers, bounds)};
    if (hiding == SR_HIDDEN_BY_RANGES) {
        image.near = sr_layer_pool_take(work->layers, bounds);
        image.upsampling = sr_layer_pool_upsampling(work->layers, all);
    }
    if (pass->kind == SR_PASS_DIRECT)
        sr_stack_flatten(stack, index, &image.layer, work->pool);
    if (pass->kind == SR_PASS_VOLUMES)
        march_volumes(work, pass->level, hiding, &image);
    else if (!sr_rasterise_pass(work->rasteriser, plan, pass, &stack->backdrop.depth, &image, error))
        return false;
    stack->images.items[index] = image;
    sr_stack_fold(stack, index, work->layers);
    return true;
}

static bool rasterise_backdrop(rasterising *work, const sr_plan *plan, sr_error *error)
{
    sr_stack_start(work->stack, plan);
    sr_layer_pool_reset(work->layers);
    return sr_rasterise_backdrop(work->rasteriser, plan, work->needed, &work->stack->backdrop, work->pool, error);
}

static bool rasterise_passes(rasterising *work, sr_error *error)
{
    const sr_plan *plan = work->stack->plan;
    for (size_t i = 0; i < plan->passes.count; i++)
        if (plan->passes.items[i].kind == SR_PASS_SPLATS ? !find_pictures(work, &plan->passes.items[i], error)
                                                         : !rasterise_pass(work, i, error))
            return false;
    return true;
}

static bool rasterise_plate_effects(sr_frame_stacks *stacks, const sr_frame_plan *frame, sr_rasteriser *rasteriser,
                                    sr_pool *pool, sr_error *error)
{
    stacks->effects = (sr_plate_effects){&frame->haze, frame->spills ? &stacks->spill : NULL};
    stacks->shots[SR_MAIN_SHOT].backdrop.effects = &stacks->effects;
    if (!frame->spills)
        return true;
    const sr_plan *plan = &frame->shots[SR_SPILL];
    rasterising small = {&stacks->shots[SR_SPILL], &stacks->layers[SR_SPILL], rasteriser, pool,
                         sr_level_rect(plan->shot.grid, 0)};
    if (!rasterise_backdrop(&small, plan, error) || !rasterise_passes(&small, error))
        return false;
    sr_image_buffer_resize(&stacks->spill.seen, small.needed);
    sr_stack_copy(small.stack, &stacks->spill.seen.layer, pool);
    sr_spill_spread(&stacks->spill, &frame->shots[SR_MAIN_SHOT].shot, &frame->plate);
    return true;
}

static bool rasterise_fronts(sr_frame_stacks *stacks, const rasterising *whole, sr_error *error)
{
    sr_stack *stack = whole->stack;
    for (size_t i = 0; i < stack->plan->front_count; i++) {
        const sr_plan *plan = &stack->plan->fronts[i];
        rasterising front = {&stacks->fronts[i], &stacks->front_layers[i], whole->rasteriser, whole->pool,
                             plan->shot.front_of->bounds};
        if (!rasterise_backdrop(&front, plan, error))
            return false;
        sr_backdrop_share(&front.stack->backdrop, &stack->backdrop);
        if (!rasterise_passes(&front, error))
            return false;
    }
    stack->fronts = stacks->fronts;
    stack->front_count = stack->plan->front_count;
    return true;
}

bool sr_frame_rasterise(sr_frame_stacks *stacks, const sr_frame_plan *frame, sr_rasteriser *rasteriser, sr_pool *pool,
                        sr_error *error)
{
    const sr_plan *plan = &frame->shots[SR_MAIN_SHOT], *mirror = &frame->shots[SR_REFLECTION];
    rasterising whole = {&stacks->shots[SR_MAIN_SHOT], &stacks->layers[SR_MAIN_SHOT], rasteriser, pool,
                         sr_level_rect(plan->shot.grid, 0)};
    sr_backdrop *backdrop = &whole.stack->backdrop;
    backdrop->plate = frame->plate.light && !plan->shot.scene->aov ? &frame->plate : NULL;
    if ((backdrop->plate && !rasterise_plate_effects(stacks, frame, rasteriser, pool, error)) ||
        !rasterise_backdrop(&whole, plan, error))
        return false;
    /* Only now is it known how much of the reflection the water shows. */
    rasterising part = {&stacks->shots[SR_REFLECTION], &stacks->layers[SR_REFLECTION], rasteriser, pool,
                        frame->reflects ? sr_backdrop_reflected_rect(backdrop, mirror->shot.grid) : (sr_rect){0}};
    if (!sr_rect_empty(part.needed)) {
        if (!rasterise_backdrop(&part, mirror, error) || !rasterise_passes(&part, error))
            return false;
        sr_image_buffer_resize(&backdrop->reflection, part.needed);
        sr_stack_copy(part.stack, &backdrop->reflection.layer, pool);
        sr_backdrop_reflect(backdrop);
    }
    return rasterise_passes(&whole, error) && rasterise_fronts(stacks, &whole, error);
}

void sr_frame_stacks_release(sr_frame_stacks *stacks)
{
    free(stacks->spill.seen.layer.pixels);
    free(stacks->spill.light.layer.pixels);
    for (int i = 0; i < SR_SHOTS; i++) {
        sr_stack_release(&stacks->shots[i]);
        sr_layer_pool_release(&stacks->layers[i]);
    }
    for (int i = 0; i < SR_MAX_MATTES; i++) {
        sr_stack_release(&stacks->fronts[i]);
        sr_layer_pool_release(&stacks->front_layers[i]);
    }
}
