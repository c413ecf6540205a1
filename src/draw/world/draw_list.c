#include "draw/world/draw_list.h"

#include "draw/light/particle_lights.h"
#include "draw/world/backdrop.h"

enum { USUAL_TILE = 4, USUAL_TILE_IN_PIXELS = 400 };

static sr_instant instant_of(const sr_placement *placement, const sr_shot *shot)
{
    const sr_performance *performance = placement->performance;
    return sr_performance_instant(performance, sr_performance_time(performance, shot->seconds),
                                  sr_hash_text(performance->seed, placement->prop->object.name));
}

static sr_pose pose_of(const sr_placement *placement, sr_instant now)
{
    const sr_performance *performance = placement->performance;
    const sr_pose own = sr_object_pose(&placement->prop->object, now);
    return (sr_pose){sr_performance_place(performance, own.position),
                     sr_scale(sr_times(own.scale, placement->prop->stretch), performance->scale),
                     {sr_performance_turn(performance, own.rotation.x),
                      sr_performance_turn(performance, own.rotation.y),
                      sr_performance_turn(performance, own.rotation.z)}};
}

static bool is_on(const sr_placement *placement, const sr_shot *shot)
{
    return shot->seconds >= placement->begin && shot->seconds < placement->end;
}

static bool held_out(const sr_prop *prop, const sr_shot *shot)
{
    return prop->holdout || (prop->scenery && shot->scenery->world->bare);
}

static const sr_placement *find_mirror(const sr_shot *shot, float *level)
{
    const sr_world *world = shot->scenery->world;
    for (size_t i = 0; world && i < world->placement_count; i++) {
        const sr_placement *placement = &world->placements[i];
        const sr_prop *prop = placement->prop;
        if (!sr_prop_is_plane(prop) || !is_on(placement, shot) || held_out(prop, shot))
            continue;
        const sr_instant now = instant_of(placement, shot);
        const sr_pose pose = pose_of(placement, now);
        if (sr_eval_at(&prop->material.reflect, now).x > 0 && pose.rotation.y.y > 0.999999f) {
            *level = pose.position.y;
            return placement;
        }
    }
    return NULL;
}

bool sr_world_mirrors(const sr_shot *shot, float *level, float *ripple)
{
    const sr_world *world = shot->scenery->world;
    *ripple = INFINITY;
    for (size_t i = 0; world && i < world->placement_count; i++) {
        const sr_prop *prop = world->placements[i].prop;
        if (sr_prop_is_plane(prop) && prop->material.reflect.high[0] > 0)
            *ripple = sr_min(*ripple, prop->material.ripple.low[0]);
    }
    return find_mirror(shot, level) && (shot->view.perspective ? shot->view.eye.y > *level : shot->view.axes.z.y < 0);
}

/* The scene's texture takes the place of a part's colour and opacity maps. */
static void choose_textures(sr_finish *finish, const sr_mesh_part *part, const sr_body_part *made)
{
    const sr_material *material = finish->material;
    for (int role = 0; role < SR_MAP_COUNT; role++) {
        finish->textures[role] = made->textures[role];
        finish->maps[role] = &part->maps[role];
    }
    finish->alpha = part->color[3];
    finish->faint = made->faint;
    finish->stencil = part->maps[SR_OPACITY_MAP].image;
    if (material->texture) {
        finish->stencil = material->image && material->image->has_alpha ? material->image : NULL;
        finish->textures[SR_COLOR_MAP] = finish->textures[SR_OPACITY_MAP] = material->texture;
        finish->maps[SR_OPACITY_MAP] = finish->maps[SR_COLOR_MAP];
    }
    if (!finish->stencil || finish->tile > 0) {
        finish->stencil = NULL;
        finish->textures[SR_OPACITY_MAP] = NULL;
    }
    finish->translucent = part->blends && !finish->holdout && (made->faint || (finish->stencil && !material->texture));
    finish->cutoff = part->blends || (material->texture && finish->stencil) ? 0.5f : part->cutoff;
    if (!finish->stencil && !made->faint && finish->cutoff <= 1)
        finish->cutoff = 0;
}

static void add_finishes(sr_cast *cast, const sr_shot *shot, const sr_prop *prop, sr_instant now, sr_finish finish)
{
    const sr_material *material = &prop->material;
    const bool linear = shot->scenery->linear;
    const sr_vec color = sr_color_light(sr_eval_at(&material->color, now), linear),
                 emissive = sr_color_light(sr_eval_at(&material->emissive, now), linear);
    finish.material = material;
    finish.specular = sr_eval_at(&material->specular, now).x;
    finish.shininess = sr_eval_at(&material->shininess, now).x;
    finish.metal = sr_eval_at(&material->metal, now).x;
    finish.reflect = sr_eval_at(&material->reflect, now).x;
    finish.ripple = sr_eval_at(&material->ripple, now).x;
    finish.holdout = held_out(prop, shot);
    const float intensity = sr_eval_at(&material->intensity, now).x;
    for (size_t i = 0; i < prop->body->mesh->part_count; i++) {
        const sr_mesh_part *part = &prop->body->mesh->parts[i];
        choose_textures(&finish, part, &prop->body->parts[i]);
        const sr_vec own = sr_color_light(sr_vec_of(part->emissive), linear);
        finish.color = sr_times(color, sr_color_light(sr_vec_of(part->color), linear));
        finish.emissive = sr_scale(finish.textures[SR_EMISSIVE_MAP] ? emissive : sr_add(emissive, own), intensity);
        finish.mapped_emissive = sr_scale(own, intensity);
        finish.unlit = part->unlit;
        finish.two_sided = material->two_sided || part->two_sided || prop->object.sheet;
        SR_PUSH(cast->finishes, finish);
    }
}

static const sr_body *body_for(const sr_prop *prop, const sr_shot *shot)
{
    const bool rough = shot->quality == SR_DRAFT || (shot->mirrored && shot->quality != SR_REFERENCE);
    return rough && prop->body->rough ? prop->body->rough : prop->body;
}

static void add_instance(sr_cast *cast, const sr_body *body, sr_vec position, sr_basis axes, sr_vec tint, size_t finish)
{
    /* The cofactors turn normals as the inverse transpose does, and exist when a scale is 0. */
    const sr_basis cofactors = {sr_cross(axes.y, axes.z), sr_cross(axes.z, axes.x), sr_cross(axes.x, axes.y)};
    const float size = sr_length(cofactors.x) + sr_length(cofactors.y) + sr_length(cofactors.z);
    const float factor = (sr_dot(axes.x, cofactors.x) < 0 ? -1 : 1) / size;
    if (size > 0 && isfinite(factor * size + sr_length(position)))
        SR_PUSH(cast->instances, (sr_instance){body,
                                               position,
                                               axes,
                                               {sr_scale(cofactors.x, factor), sr_scale(cofactors.y, factor),
                                                sr_scale(cofactors.z, factor)},
                                               tint,
                                               (uint32_t)finish});
}

/* What stands in for an endless plane lies under the eye, and ends within a third of a pixel of the horizon. */
static void follow_eye(sr_pose *pose, const sr_prop *prop, const sr_view *view)
{
    const sr_vec away = sr_sub(view->eye, pose->position);
    const float height = sr_dot(away, pose->rotation.y);
    const float reach = view->perspective ? 3 * view->focal * sr_max(fabsf(height), SR_NEAREST) : view->setback;
    pose->position = sr_along(view->eye, pose->rotation.y, -height);
    pose->scale = (sr_vec){reach / prop->object.high.x, reach / prop->object.high.x, reach / prop->object.high.z};
}

static float tile_of(const sr_prop *prop)
{
    const sr_material *material = &prop->material;
    const float usual = prop->y_down ? USUAL_TILE_IN_PIXELS : USUAL_TILE;
    return material->tile > 0 ? (float)material->tile : material->pattern || prop->object.endless ? usual : 0;
}

static void consider_floor(sr_cast *cast, const sr_shot *shot, const sr_prop *prop, sr_pose pose)
{
    const float radius = sr_min(fabsf(prop->object.high.x * pose.scale.x), fabsf(prop->object.high.z * pose.scale.z));
    const sr_vec away = sr_sub(shot->view.eye, pose.position);
    if (sr_prop_is_plane(prop) && pose.rotation.y.x == 0 && pose.rotation.y.z == 0 && shot->view.perspective &&
        !shot->mirrored && !cast->finishes.items[cast->finishes.count - 1].stencil && radius > cast->floor.radius &&
        away.y > SR_NEAREST * 10 && sr_length(away) < radius)
        cast->floor = (sr_floor_disc){pose.position, radius};
}

static void add_placement(sr_cast *cast, const sr_shot *shot, const sr_placement *placement, bool mirror)
{
    const sr_prop *prop = placement->prop;
    const sr_instant now = instant_of(placement, shot);
    sr_pose pose = pose_of(placement, now);
    const size_t first = cast->finishes.count;
    add_finishes(cast, shot, prop, now,
                 (sr_finish){.mirror = mirror,
                             .tile = tile_of(prop) * placement->performance->scale,
                             .up = prop->y_down == placement->performance->flipped ? 1.0f : -1.0f,
                             .origin = pose.position,
                             .rotation = pose.rotation});
    if (prop->object.endless)
        follow_eye(&pose, prop, &shot->view);
    consider_floor(cast, shot, prop, pose);
    const sr_basis axes = {sr_scale(pose.rotation.x, pose.scale.x), sr_scale(pose.rotation.y, pose.scale.y),
                           sr_scale(pose.rotation.z, pose.scale.z)};
    add_instance(cast, body_for(prop, shot), pose.position, axes, (sr_vec){1, 1, 1}, first);
}

void sr_cast_gather(sr_cast *cast, const sr_shot *shot, const sr_solids *solids)
{
    const sr_world *world = shot->scenery->world;
    float level = 0;
    const sr_placement *mirror = find_mirror(shot, &level);
    cast->instances.count = cast->finishes.count = 0;
    cast->floor.radius = 0;
    for (const sr_placement *each = world->placements; each < world->placements + world->placement_count; each++)
        if (is_on(each, shot) && !(shot->mirrored && each == mirror))
            add_placement(cast, shot, each, each == mirror);
    for (size_t i = 0, first = 0; i < solids->count; i++) {
        const sr_solid *solid = &solids->items[i];
        if (i == 0 || solid->prop != solid[-1].prop) {
            first = cast->finishes.count;
            add_finishes(cast, shot, solid->prop, sr_camera_instant(&shot->scenery->camera, shot->seconds),
                         (sr_finish){0});
        }
        add_instance(cast, body_for(solid->prop, shot), solid->position, solid->axes, solid->tint, first);
    }
}
