#include "edit/worker/staging.h"

#include "draw/world/world.h"
#include "edit/worker/cue_origins.h"
#include "sim/gas/gas.h"

#include <search.h>
#include <stdlib.h>

static sr_value constant_vector(double x, double y, double z)
{
    return (sr_value){.width = 3, .low = {(float)x, (float)y, (float)z}, .high = {(float)x, (float)y, (float)z}};
}

/* A scene in pixels is flat and its y runs down, so the stand-in can only slide and zoom it. */
static void slide_picture(sr_draw_scene *scene, const sr_scene_staging *staging)
{
    const double width = scene->camera.scene_width, height = scene->camera.scene_height;
    const double zoom = staging->camera.height > 0 ? height / staging->camera.height : 1;
    scene->adjust.trim = sr_lens_toward(staging->camera.look_at[0] / width, staging->camera.look_at[1] / height, zoom);
}

static void replace_camera(sr_camera *camera, const sr_scene_staging *staging)
{
    const double *eye = staging->camera.position, *target = staging->camera.look_at;
    const bool perspective = staging->camera.fov > 0;
    camera->kind = perspective ? SR_VIEW_PERSPECTIVE : SR_VIEW_ORTHOGRAPHIC;
    camera->position = constant_vector(eye[0], eye[1], eye[2]);
    camera->look_at = constant_vector(target[0], target[1], target[2]);
    camera->fov = sr_constant_value(perspective ? (float)fmin(fmax(staging->camera.fov, 0.01), 170) : 40);
    camera->frame = (sr_framing){0};
    if (!perspective && staging->camera.height > 0)
        camera->frame.size = constant_vector(staging->camera.height * 1e-6, staging->camera.height, 0);
    camera->roll = camera->aperture = camera->orbit.angle = camera->shake.angle = sr_constant_value(0);
    camera->rotation = camera->focal_length = camera->focus = (sr_value){0};
    camera->tracking = (sr_tracking){.across = 1, .down = 1};
    camera->orbit.speed = 0;
    camera->dollies = false;
}

/* ---- Hiding ---- */

typedef struct {
    const sr_scene *scene;
    const json_t *items;
    void *cue_names; /* a tsearch tree of the names of the hidden cues' instances */
} hiding;

static const json_t *member_in(const json_t *item, const char *section)
{
    const char *own = json_string_value(json_array_get(item, 0));
    return own && strcmp(own, section) == 0 ? json_array_get(item, 1) : NULL;
}

static bool is_listed(const hiding *self, const char *section, const char *name)
{
    for (size_t i = 0; i < json_array_size(self->items); i++) {
        const char *member = json_string_value(member_in(json_array_get(self->items, i), section));
        if (member && strcmp(member, name) == 0)
            return true;
    }
    return false;
}

static bool *list_members(const hiding *self, sr_arena *arena, const char *section, const sr_items *members)
{
    bool *hidden = sr_arena_alloc(arena, members->count + 1, sizeof *hidden);
    for (size_t i = 0; i < members->count; i++)
        hidden[i] = is_listed(self, section, members->sources[i].node->key);
    return hidden;
}

/* The copies that a loop makes of an instance share its name, which is its own even where its cue is not. */
static int by_address(const void *a, const void *b)
{
    return SR_COMPARE((uintptr_t)a, (uintptr_t)b);
}

static void find_hidden_cues(hiding *self, sr_arena *arena)
{
    const sr_scene *scene = self->scene;
    const int *indices = sr_cue_indices(scene, arena);
    bool *listed = sr_arena_alloc(arena, SR_MAX_INSTANCES + 1, sizeof *listed), hidden = false;
    for (size_t i = 0; i < json_array_size(self->items); i++) {
        const json_t *index = member_in(json_array_get(self->items, i), "cues");
        if (json_is_integer(index) && (uint64_t)json_integer_value(index) <= SR_MAX_INSTANCES)
            listed[json_integer_value(index)] = true;
    }
    /* What an instance cues comes straight after it. */
    for (size_t i = 0; i < scene->instances.count; i++) {
        const sr_cue *cue = sr_own_cue(scene, &scene->instances.items[i]);
        if (cue) {
            const int index = indices[cue - scene->top->cues];
            hidden = index >= 0 && index <= SR_MAX_INSTANCES && listed[index];
        }
        if (hidden)
            sr_required(tsearch(scene->instances.items[i].name, &self->cue_names, by_address));
    }
}

static bool hides_instance(const hiding *self, const sr_effect_instance *instance)
{
    return tfind(instance->name, &self->cue_names, by_address) != NULL;
}

static void hide_lights(const hiding *self, sr_arena *arena, sr_rig *rig)
{
    const sr_items *own = &self->scene->top->lights;
    const bool *listed = list_members(self, arena, "lights", own);
    sr_light_instance *kept = sr_arena_alloc(arena, rig->light_instance_count + 1, sizeof *kept);
    size_t count = 0;
    for (const sr_light_instance *light = rig->light_instances;
         light < rig->light_instances + rig->light_instance_count; light++)
        if (light->instance->cue ? !hides_instance(self, light->instance)
                                 : !listed[light->light - (const sr_light *)own->items])
            kept[count++] = *light;
    rig->light_instances = kept;
    rig->light_instance_count = count;
}

static const sr_world *hide_objects(const hiding *self, sr_arena *arena, const sr_world *all)
{
    sr_world *world = sr_arena_copy(arena, all, sizeof *all);
    sr_placement *kept = sr_arena_alloc(arena, all->placement_count + 1, sizeof *kept);
    world->placements = kept;
    world->placement_count = 0;
    for (const sr_placement *object = all->placements; object < all->placements + all->placement_count; object++)
        if (object->instance->cue ? !hides_instance(self, object->instance)
                                  : !is_listed(self, "objects", object->prop->object.name))
            kept[world->placement_count++] = *object;
    return world;
}

static void hide(sr_staged_scene *staged, const sr_scene *scene)
{
    hiding self = {scene, staged->staging.hidden};
    sr_arena *arena = staged->arena;
    find_hidden_cues(&self, arena);
    bool *instances = sr_arena_alloc(arena, scene->simulated.count + 1, sizeof *instances);
    for (size_t i = 0; i < scene->simulated.count; i++)
        instances[i] = hides_instance(&self, &scene->simulated.items[i]);
    staged->hidden_instances = instances;
    staged->hidden_emitters = list_members(&self, arena, "emitters", &scene->top->emitters);
    staged->hidden_gases = list_members(&self, arena, "gases", &scene->top->gases);
    sr_draw_scene *drawn = &staged->scene.draw_scene;
    hide_lights(&self, arena, &drawn->rig);
    if (drawn->world)
        drawn->world = hide_objects(&self, arena, drawn->world);
    tdestroy(self.cue_names, sr_leave_to_arena);
}

static bool shows(const sr_staged_scene *staged, const sr_effect_instance *instance, const bool *own, size_t member)
{
    return instance->cue ? !staged->hidden_instances[instance - staged->scene.simulated.items] : !own[member];
}

const sr_sim_subset *sr_staged_scene_select(sr_staged_scene *staged, const sr_sim *sim)
{
    if (!staged->hidden_instances)
        return NULL;
    sr_sim_subset *subset = &staged->subset;
    size_t count = subset->slices.count = subset->gases.count = 0;
    const sr_slice *slices = sr_sim_slices(sim, &count);
    for (size_t i = 0; i < count; i++)
        if (shows(staged, slices[i].source->instance, staged->hidden_emitters, slices[i].source->emitter->index))
            SR_PUSH(subset->slices, slices[i]);
    const sr_gas_moment *gases = sr_sim_gases(sim, &count);
    for (size_t i = 0; i < count; i++)
        if (shows(staged, gases[i].state->instance, staged->hidden_gases, gases[i].state->gas->index))
            SR_PUSH(subset->gases, gases[i]);
    return subset;
}

/* ---- The whole ---- */

void sr_staged_scene_make(sr_staged_scene *staged, const sr_scene *scene, const sr_scene_staging *staging)
{
    sr_staged_scene_release(staged);
    *staged = (sr_staged_scene){*scene, *staging, sr_arena_new()};
    json_incref(staging->hidden);
    sr_draw_scene *drawn = &staged->scene.draw_scene;
    staged->scene.facts.width = drawn->width = staging->width;
    staged->scene.facts.height = drawn->height = staging->height;
    drawn->adjust.trim = staging->lens;
    if (staging->camera.given && drawn->camera.kind == SR_VIEW_PIXELS)
        slide_picture(drawn, staging);
    else if (staging->camera.given)
        replace_camera(&drawn->camera, staging);
    if (json_array_size(staging->hidden))
        hide(staged, scene);
}

void sr_staged_scene_release(sr_staged_scene *staged)
{
    json_decref(staged->staging.hidden);
    free(staged->subset.slices.items);
    free(staged->subset.gases.items);
    sr_arena_free(&staged->arena);
    *staged = (sr_staged_scene){0};
}

bool sr_staged_scene_matches(const sr_staged_scene *staged, const sr_scene_staging *staging)
{
    const sr_scene_staging *own = &staged->staging;
    bool same = own->width == staging->width && own->height == staging->height &&
                own->camera.given == staging->camera.given && own->camera.fov == staging->camera.fov &&
                own->camera.height == staging->camera.height && sr_length(sr_sub(own->lens, staging->lens)) == 0;
    for (int axis = 0; axis < 3; axis++)
        same = same && own->camera.position[axis] == staging->camera.position[axis] &&
               own->camera.look_at[axis] == staging->camera.look_at[axis];
    return same && (own->hidden == staging->hidden || json_equal(own->hidden, staging->hidden));
}
