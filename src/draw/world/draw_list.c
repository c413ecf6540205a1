#include "draw/world/draw_list.h"

#include "draw/light/lamp.h"

enum { USUAL_TILE = 4, USUAL_TILE_IN_PIXELS = 400 };

static sr_instant instant_at(const sr_placement *placement, double seconds)
{
    const sr_effect_instance *instance = placement->instance;
    return sr_instance_instant(instance, sr_instance_time(instance, seconds),
                               sr_hash_text(instance->seed, placement->prop->object.name));
}

static sr_pose pose_of(const sr_placement *placement, sr_instant now)
{
    const sr_effect_instance *instance = placement->instance;
    const sr_pose own = sr_object_pose(&placement->prop->object, now);
    return (sr_pose){sr_instance_point(instance, own.position),
                     sr_scale(sr_mul(own.scale, placement->prop->stretch), instance->scale),
                     {sr_instance_vector(instance, own.rotation.x), sr_instance_vector(instance, own.rotation.y),
                      sr_instance_vector(instance, own.rotation.z)}};
}

static bool is_on(const sr_placement *placement, const sr_shot *shot)
{
    return shot->seconds >= placement->begin && shot->seconds < placement->end;
}

static bool held_out(const sr_prop *prop, const sr_shot *shot)
{
    return prop->holdout || (prop->scenery ? shot->scene->world->bare : prop->catch_shadow);
}

/* What stands for a thing in footage has its shadow there already, and nothing lies beyond an endless plane. */
static bool casts_shadow(const sr_prop *prop, const sr_shot *shot)
{
    return !held_out(prop, shot) && !prop->object.endless;
}

static const sr_placement *find_mirror(const sr_shot *shot, float *level)
{
    const sr_world *world = shot->scene->world;
    for (size_t i = 0; world && i < world->placement_count; i++) {
        const sr_placement *placement = &world->placements[i];
        const sr_prop *prop = placement->prop;
        if (!sr_prop_is_plane(prop) || !is_on(placement, shot) || held_out(prop, shot))
            continue;
        const sr_instant now = instant_at(placement, shot->seconds);
        const sr_pose pose = pose_of(placement, now);
        if (sr_eval_at(&prop->material.reflect, now).x > 0 && pose.rotation.y.y > 0.999999f) {
            *level = pose.position.y;
            return placement;
        }
    }
    return NULL;
}

const sr_placement *sr_world_reflector(const sr_shot *shot, float *level, float *ripple)
{
    const sr_world *world = shot->scene->world;
    *ripple = INFINITY;
    for (size_t i = 0; world && i < world->placement_count; i++) {
        const sr_prop *prop = world->placements[i].prop;
        if (sr_prop_is_plane(prop) && prop->material.reflect.high[0] > 0)
            *ripple = sr_min(*ripple, prop->material.ripple.low[0]);
    }
    const sr_placement *mirror = find_mirror(shot, level);
    return mirror && (shot->view.perspective ? shot->view.eye.y > *level : shot->view.axes.z.y < 0) ? mirror : NULL;
}

/* The scene's texture takes the place of a part's colour and opacity maps. */
static void choose_textures(sr_evaluated_material *evaluated, const sr_mesh_part *part, const sr_draw_mesh_part *made)
{
    const sr_material *material = evaluated->material;
    for (int role = 0; role < SR_MAP_COUNT; role++) {
        evaluated->textures[role] = made->textures[role];
        evaluated->maps[role] = &part->maps[role];
    }
    evaluated->alpha = part->color[3];
    evaluated->faint = made->faint;
    evaluated->cutout = part->maps[SR_OPACITY_MAP].image;
    if (material->texture) {
        evaluated->cutout = material->image && material->image->has_alpha ? material->image : NULL;
        evaluated->textures[SR_COLOR_MAP] = evaluated->textures[SR_OPACITY_MAP] = material->texture;
        evaluated->maps[SR_OPACITY_MAP] = evaluated->maps[SR_COLOR_MAP];
    }
    if (!evaluated->cutout || evaluated->tile > 0) {
        evaluated->cutout = NULL;
        evaluated->textures[SR_OPACITY_MAP] = NULL;
    }
    evaluated->translucent =
        part->blends && !evaluated->holdout && (made->faint || (evaluated->cutout && !material->texture));
    evaluated->cutoff = part->blends || (material->texture && evaluated->cutout) ? 0.5f : part->cutoff;
    if (!evaluated->cutout && !made->faint && evaluated->cutoff <= 1)
        evaluated->cutoff = 0;
}

/* In a pass a surface is matt, and white or black. It keeps its shape, holes included. */
static sr_evaluated_material for_aov(sr_evaluated_material evaluated, sr_aov aov)
{
    const bool data = sr_aov_is_data(aov);
    evaluated.color = sr_vec_splat(data);
    evaluated.specular = evaluated.reflect = 0;
    evaluated.unlit = false;
    evaluated.textures[SR_COLOR_MAP] = NULL;
    evaluated.emissive = sr_scale(evaluated.emissive, !data);
    evaluated.mapped_emissive = sr_scale(evaluated.mapped_emissive, !data);
    return evaluated;
}

static void add_materials(sr_draw_list *draw_list, const sr_shot *shot, const sr_prop *prop, sr_instant now,
                          sr_evaluated_material evaluated)
{
    const sr_material *material = &prop->material;
    const bool linear = shot->scene->linear;
    const sr_vec color = sr_color_light(sr_eval_at(&material->color, now), linear),
                 emissive = sr_color_light(sr_eval_at(&material->emissive, now), linear);
    evaluated.material = material;
    evaluated.specular = sr_eval_at(&material->specular, now).x;
    evaluated.shininess = sr_eval_at(&material->shininess, now).x;
    evaluated.metal = sr_eval_at(&material->metal, now).x;
    evaluated.reflect = sr_eval_at(&material->reflect, now).x;
    evaluated.ripple = sr_eval_at(&material->ripple, now).x;
    evaluated.holdout = held_out(prop, shot);
    evaluated.casts_shadow = casts_shadow(prop, shot);
    evaluated.catcher = prop->catch_shadow && evaluated.holdout;
    const float intensity = sr_eval_at(&material->intensity, now).x;
    for (size_t i = 0; i < prop->draw_mesh->mesh->part_count; i++) {
        const sr_mesh_part *part = &prop->draw_mesh->mesh->parts[i];
        choose_textures(&evaluated, part, &prop->draw_mesh->parts[i]);
        const sr_vec own = sr_color_light(sr_vec_of(part->emissive), linear);
        evaluated.color = sr_mul(color, sr_color_light(sr_vec_of(part->color), linear));
        evaluated.emissive =
            sr_scale(evaluated.textures[SR_EMISSIVE_MAP] ? emissive : sr_add(emissive, own), intensity);
        evaluated.mapped_emissive = sr_scale(own, intensity);
        evaluated.unlit = part->unlit;
        evaluated.two_sided = material->two_sided || part->two_sided || prop->object.sheet;
        SR_PUSH(draw_list->materials, shot->scene->aov ? for_aov(evaluated, shot->scene->aov) : evaluated);
    }
}

static const sr_draw_mesh *draw_mesh_for(const sr_prop *prop, const sr_shot *shot)
{
    const bool rough = shot->settings.quality == SR_DRAFT || (shot->secondary && (!shot->for_shadow || shot->blurred) &&
                                                              shot->settings.quality != SR_REFERENCE);
    return rough && prop->draw_mesh->rough ? prop->draw_mesh->rough : prop->draw_mesh;
}

/* How a mesh's middle and its axes change by the next frame. */
typedef struct {
    sr_vec position;
    sr_basis axes;
} mesh_motion;

static void add_mesh_instance(sr_draw_list *draw_list, const sr_shot *shot, const sr_prop *prop, sr_vec position,
                              sr_basis axes, sr_vec tint, mesh_motion motion, size_t evaluated)
{
    const sr_aov aov = shot->scene->aov;
    if (aov != SR_AOV_MOTION)
        motion = (mesh_motion){sr_aov_is_data(aov) ? sr_vec_splat(1) : tint};
    /* The cofactors turn normals as the inverse transpose does, and exist when a scale is 0. */
    const sr_basis cofactors = {sr_cross(axes.y, axes.z), sr_cross(axes.z, axes.x), sr_cross(axes.x, axes.y)};
    const float size = sr_length(cofactors.x) + sr_length(cofactors.y) + sr_length(cofactors.z);
    const float factor = (sr_dot(axes.x, cofactors.x) < 0 ? -1 : 1) / size;
    const sr_basis normals = {sr_scale(cofactors.x, factor), sr_scale(cofactors.y, factor),
                              sr_scale(cofactors.z, factor)};
    if (size > 0 && isfinite(factor * size + sr_length(position)))
        SR_PUSH(draw_list->mesh_instances,
                (sr_mesh_instance){draw_mesh_for(prop, shot), position, axes, normals, motion.position,
                                   (uint32_t)evaluated, .holds_data = sr_aov_is_data(aov), .tint_slopes = motion.axes});
}

/* What stands in for an endless plane lies under the eye, and ends within a third of a pixel of the horizon. */
static void follow_eye(sr_pose *pose, const sr_prop *prop, const sr_view *view)
{
    const sr_vec away = sr_sub(view->eye, pose->position);
    const float height = sr_dot(away, pose->rotation.y);
    const float reach = view->perspective ? 3 * view->focal * sr_max(fabsf(height), SR_NEAREST) : view->setback;
    pose->position = sr_madd(view->eye, pose->rotation.y, -height);
    pose->scale = (sr_vec){reach / prop->object.high.x, reach / prop->object.high.x, reach / prop->object.high.z};
}

static float tile_of(const sr_prop *prop)
{
    const sr_material *material = &prop->material;
    const float usual = prop->y_down ? USUAL_TILE_IN_PIXELS : USUAL_TILE;
    return material->tile > 0 ? (float)material->tile : material->pattern || prop->object.endless ? usual : 0;
}

static void consider_floor(sr_draw_list *draw_list, const sr_shot *shot, const sr_prop *prop, sr_pose pose)
{
    const float radius = sr_min(fabsf(prop->object.high.x * pose.scale.x), fabsf(prop->object.high.z * pose.scale.z));
    const sr_vec away = sr_sub(shot->view.eye, pose.position);
    if (sr_prop_is_plane(prop) && pose.rotation.y.x == 0 && pose.rotation.y.z == 0 && shot->view.perspective &&
        !sr_shot_clips(shot) && !draw_list->materials.items[draw_list->materials.count - 1].cutout &&
        radius > draw_list->floor.radius && away.y > SR_NEAREST * 10 && sr_length(away) < radius)
        draw_list->floor = (sr_floor_disc){pose.position, radius};
}

static sr_basis scaled_axes(sr_pose pose)
{
    return (sr_basis){sr_scale(pose.rotation.x, pose.scale.x), sr_scale(pose.rotation.y, pose.scale.y),
                      sr_scale(pose.rotation.z, pose.scale.z)};
}

static mesh_motion motion_of(const sr_placement *placement, const sr_shot *shot, sr_pose pose)
{
    if (shot->scene->aov != SR_AOV_MOTION)
        return (mesh_motion){0};
    const sr_pose next = pose_of(placement, instant_at(placement, shot->seconds + shot->frame_seconds));
    const sr_basis from = scaled_axes(pose), to = scaled_axes(placement->prop->object.endless ? pose : next);
    return (mesh_motion){sr_sub(next.position, pose.position),
                         {sr_sub(to.x, from.x), sr_sub(to.y, from.y), sr_sub(to.z, from.z)}};
}

static void add_placement(sr_draw_list *draw_list, const sr_shot *shot, const sr_placement *placement, bool mirror)
{
    const sr_prop *prop = placement->prop;
    const sr_instant now = instant_at(placement, shot->seconds);
    sr_pose pose = pose_of(placement, now);
    const size_t first = draw_list->materials.count;
    add_materials(draw_list, shot, prop, now,
                  (sr_evaluated_material){.mirror = mirror,
                                          .tile = tile_of(prop) * placement->instance->scale,
                                          .up = prop->y_down == placement->instance->flipped ? 1.0f : -1.0f,
                                          .origin = pose.position,
                                          .rotation = pose.rotation});
    const mesh_motion motion = motion_of(placement, shot, pose);
    if (prop->object.endless)
        follow_eye(&pose, prop, &shot->view);
    consider_floor(draw_list, shot, prop, pose);
    add_mesh_instance(draw_list, shot, prop, pose.position, scaled_axes(pose), (sr_vec){1, 1, 1}, motion, first);
}

void sr_draw_list_gather(sr_draw_list *draw_list, const sr_shot *shot, const sr_model_particles *models)
{
    const sr_world *world = shot->scene->world;
    float level = 0;
    const sr_placement *mirror = find_mirror(shot, &level);
    draw_list->mesh_instances.count = draw_list->materials.count = 0;
    draw_list->floor.radius = 0;
    for (const sr_placement *each = world->placements; each < world->placements + world->placement_count; each++)
        if (is_on(each, shot) && each != shot->left_out && (!shot->for_shadow || casts_shadow(each->prop, shot)))
            add_placement(draw_list, shot, each, each == mirror);
    for (size_t i = 0, first = 0; i < models->count; i++) {
        const sr_model_particle *model = &models->items[i];
        if (i == 0 || model->prop != model[-1].prop) {
            first = draw_list->materials.count;
            add_materials(draw_list, shot, model->prop, sr_camera_instant(&shot->scene->camera, shot->seconds),
                          (sr_evaluated_material){0});
        }
        add_mesh_instance(draw_list, shot, model->prop, model->position, model->axes, model->tint,
                          (mesh_motion){sr_scale(model->velocity, shot->frame_seconds)}, first);
    }
}
