/* What is to be drawn in one shot: meshes in their places, and their materials as they are at that moment. */
#pragma once

#include "draw/project/projection.h"
#include "draw/world/world.h"

/* One part of one prop. Colours are as they are blended. */
typedef struct {
    const sr_material *material;
    const sr_texture *textures[SR_MAP_COUNT];
    const sr_texture_map *maps[SR_MAP_COUNT]; /* how each of those lies; their own images may have been replaced */
    const sr_image *cutout;                   /* the image of the opacity texture; or NULL */
    float cutoff;                             /* what has less alpha is not drawn; 0 if all is */
    float alpha;                              /* multiplies the vertices' and the cutout's */
    bool faint;                               /* `alpha` and the vertices' count */
    bool translucent, unlit;
    sr_vec color, emissive, mapped_emissive; /* the last is multiplied by the emissive texture */
    float specular, shininess, metal, reflect, ripple;
    bool holdout, catcher, casts_shadow, two_sided, mirror;
    float tile;    /* above 0 if the texture is mapped by place rather than by the mesh's uvs */
    float up;      /* the y that moss grows toward */
    sr_vec origin; /* of the object's own space, in which it is mapped */
    sr_basis rotation;
} sr_evaluated_material;

/* From an instance's own space to right, down and ahead. */
typedef struct {
    sr_basis axes;
    sr_vec origin;
    bool inside_out;
} sr_view_transform;

typedef struct {
    const sr_draw_mesh *draw_mesh;
    sr_vec position;
    sr_basis axes, normals;
    sr_vec tint;
    uint32_t first_material;   /* one for each part */
    sr_view_transform to_view; /* filled in with the facets */
    /* In a pass of data, a corner's colour is `tint` plus this times its place. For motion, that is its way to the next
     * frame. */
    bool holds_data;
    sr_basis tint_slopes;
} sr_mesh_instance;

static inline float sr_mesh_instance_radius(const sr_mesh_instance *mesh_instance)
{
    const sr_basis axes = mesh_instance->axes;
    return mesh_instance->draw_mesh->radius * sr_max(sr_max(sr_length(axes.x), sr_length(axes.y)), sr_length(axes.z));
}

/* A level disc that nothing shows through. */
typedef struct {
    sr_vec middle;
    float radius;
} sr_floor_disc;

/* Start as {0}. */
typedef struct {
    SR_ARRAY(sr_mesh_instance) mesh_instances;
    SR_ARRAY(sr_evaluated_material) materials;
    sr_floor_disc floor; /* the widest that the eye is over; its radius is 0 if there is none */
} sr_draw_list;

/* The water that reflects the shot, and its height; or NULL. No water in the scene is ever calmer than `ripple`. */
const sr_placement *sr_world_reflector(const sr_shot *shot, float *level, float *ripple);

void sr_draw_list_gather(sr_draw_list *draw_list, const sr_shot *shot, const sr_model_particles *models);

/* The limits on particles that are drawn as models. This one is checked before a frame is planned. */
bool sr_models_check_count(const sr_draw_scene *scene, const sr_slice *slices, size_t count, sr_error *error);
/* Once it is known which are large enough to be meshes. */
bool sr_models_check_triangles(const sr_model_particles *models, sr_error *error);
