#include "draw/aov/aov_particles.h"
#include "draw/light/lamp.h"
#include "draw/project/classify.h"
#include "draw/world/prop.h"
#include "scene/key_values.h"
#include "sim/shape/surface.h"

#include <stdlib.h>

/* A mesh that is fewer pixels wide would flicker, so it is drawn as a dot. */
#define SMALLEST_MESH 2.5f

enum { SPOTS_FOR_MEANS = 1023 };

typedef struct {
    sr_scoped of;
    sr_value rotation, tumble;

    sr_prop prop;
    /* How it looks as a dot. */
    sr_vec mean_color, mean_unlit, mean_emissive;
    float mean_alpha;
} model;

static void describe_of(sr_key_values *values, const char *path, const sr_key *key, const void *target)
{
    (void)key;
    const model *self = target;
    sr_key_values_add_keys(values, path, sr_object_keys, &self->prop, self->of);
    sr_key_values_add_keys(values, path, sr_prop_keys, &self->prop, self->of);
}

static const sr_key keys[] = {
    {"of", SR_RAW, offsetof(model, of), .preset = "box", .describe = describe_of,
     .help = "a model file; `box`, `sphere` or `rock`; or a whole object, with its material"},
    {"rotation", SR_VECTOR, offsetof(model, rotation), SR_WHEN_DRAWN, .unit = "degrees", .preset = "[0, 0, 0]",
     .help = "turns it about x, then y, then z; the particle's `angle` adds to z"},
    {"tumble", SR_NUMBER, offsetof(model, tumble), SR_WHEN_DRAWN, .unit = "degrees/s", .preset = "0",
     .help = "turns it about an axis of its own, from a random start"},
    {0},
};

static bool names_kind(const char *word)
{
    for (const sr_key *key = sr_object_keys; key->name; key++)
        if (key->keys && strcasecmp(key->name, word) == 0)
            return true;
    return false;
}

static sr_vec texel_light(const sr_texture_map *map, const float uv[2], bool linear)
{
    const uint16_t *texel = sr_map_texel(map, uv);
    return map->image ? sr_color_light(sr_scale((sr_vec){texel[0], texel[1], texel[2]}, 1.0f / 65535), linear)
                      : (sr_vec){1, 1, 1};
}

/* Adds a part's share to the means, from random spots on its triangles. */
static void add_to_means(model *self, const sr_mesh_part *part, bool linear)
{
    const sr_mesh *mesh = self->prop.draw_mesh->mesh;
    const sr_material *material = &self->prop.material;
    const size_t count = 1 + SPOTS_FOR_MEANS * part->count / mesh->triangle_count;
    sr_texture_map color_map = part->maps[SR_COLOR_MAP];
    color_map.image = material->texture ? material->image : color_map.image;
    sr_vec color = {0}, emissive = {0};
    float covered = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float reach = sqrtf(sr_random(i, 0x6d06)), across = sr_random(i, 0x6d07);
        const sr_mesh_point spot = {(uint32_t)(part->first + i * part->count / count), reach * across,
                                    reach * (1 - across)};
        float own[4], uv[2], emissive_uv[2];
        sr_interpolate_attribute(mesh, spot, offsetof(sr_vertex, color), 4, own);
        sr_interpolate_attribute(mesh, spot, offsetof(sr_vertex, uv), 2, uv);
        sr_interpolate_attribute(mesh, spot, offsetof(sr_vertex, emissive_uv), 2, emissive_uv);
        const float alpha = sr_part_alpha(part, own[3], uv);
        color =
            sr_madd(color, sr_mul(sr_color_light(sr_vec_of(own), linear), texel_light(&color_map, uv, linear)), alpha);
        emissive = sr_madd(emissive, texel_light(&part->maps[SR_EMISSIVE_MAP], emissive_uv, linear), alpha);
        covered += alpha;
    }
    const float share = (float)part->count / (float)mesh->triangle_count / (float)count;
    color = sr_mul(color, sr_mul(sr_color_light(sr_vec_of(material->color.high), linear),
                                 sr_color_light(sr_vec_of(part->color), linear)));
    emissive = sr_mul(emissive, sr_color_light(sr_vec_of(part->emissive), linear));
    if (part->unlit)
        self->mean_unlit = sr_madd(self->mean_unlit, color, share);
    else /* half of a lit solid is in shade */
        self->mean_color = sr_madd(self->mean_color, color, share / 2);
    self->mean_emissive = sr_madd(self->mean_emissive, emissive, share * material->intensity.high[0]);
    self->mean_alpha += covered * share;
}

static bool prepare(sr_look *look, sr_scoped from, sr_error *error)
{
    model *self = look->as.settings;
    sr_arena *arena = from.scope->arena;
    sr_node *object = sr_arena_copy(arena, self->of.node, sizeof *object);
    if (object->kind == SR_SCALAR && !names_kind(object->text)) {
        sr_node *file = object;
        object = sr_node_new(arena, SR_MAP, file->where);
        sr_node_add(arena, object, "model", file)->key_where = file->where;
    }
    object->key = "of";
    object->key_where = object->where;
    sr_props earlier = {0};
    const bool loaded = sr_prop_load(&self->prop, (sr_scoped){object, self->of.scope}, look->linear, &earlier, error);
    free((void *)earlier.items);
    self->prop.where = object->where.file ? object->where : from.node->where;
    if (!loaded || !self->prop.draw_mesh)
        return loaded;
    const sr_mesh *mesh = self->prop.draw_mesh->mesh;
    for (const sr_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
        add_to_means(self, part, look->linear);
    return true;
}

static sr_basis tumbled(uint32_t key, float turns)
{
    const sr_basis start = sr_basis_around(sr_on_sphere(2 * sr_random(key, 0x6d01) - 1, sr_random(key, 0x6d02)));
    const sr_basis axis = sr_basis_around(sr_on_sphere(2 * sr_random(key, 0x6d03) - 1, sr_random(key, 0x6d04)));
    const sr_basis spin = sr_basis_from_degrees((sr_vec){0, 0, 360 * (turns + sr_random(key, 0x6d05))});
    const sr_basis whole = sr_basis_mul(axis, sr_basis_mul(spin, start));
    return (sr_basis){whole.x, whole.y, sr_cross(whole.x, whole.y)};
}

static void color_dots(const model *self, const sr_look *look, const sr_sample *sample, const float *intensity,
                       int count, sr_projection *out)
{
    const bool glows = sr_length(sr_add(self->mean_unlit, self->mean_emissive)) > 0;
    for (int i = 0; i < count; i++) {
        SR_SET_LANE(out->color, i, sr_mul(SR_LANE(out->color, i), self->mean_color));
        out->color[3][i] *= self->mean_alpha;
    }
    for (int i = 0; glows && i < count; i++) {
        const sr_vec tint = sr_scale(sr_color_light(SR_LANE(sample->color, i), look->linear), intensity[i]);
        SR_SET_LANE(out->color, i,
                    sr_madd(SR_LANE(out->color, i), sr_add(sr_mul(self->mean_unlit, tint), self->mean_emissive),
                            sample->alpha[i]));
    }
}

static void emit(const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *out)
{
    const model *self = job->look->as.settings;
    const sr_object *object = &self->prop.object;
    if (!self->prop.draw_mesh)
        return;
    const sr_vec extent = sr_sub(object->high, object->low);
    const float longest = sr_max(sr_max(extent.x, extent.y), extent.z);
    const bool tumbles = !sr_value_is(&self->tumble, 0);
    /* It stays upright in a cue whose y runs against the scene's. */
    const bool y_down = job->shot->view.turn * job->shot->view.handedness > 0;
    const float up = y_down == self->prop.y_down ? 1 : -1;
    sr_lanes rotation[3] = {0}, tumble = {0}, intensity = {0};
    sr_eval(&self->rotation, &sample->block, rotation);
    sr_eval(&self->tumble, &sample->block, &tumble);
    sr_eval(&job->look->intensity, &sample->block, &intensity);
    const sr_pose own = sr_object_pose(object, (sr_instant){0});
    const sr_basis turned = {sr_scale(own.rotation.x, own.scale.x), sr_scale(own.rotation.y, own.scale.y),
                             sr_scale(own.rotation.z, own.scale.z)};
    sr_sample dots = *sample;
    color_dots(self, job->look, sample, intensity, slice->batch->count, out);
    for (int i = 0; i < slice->batch->count; i++) {
        /* A solid cannot fade, so it shrinks by as much as would show less of it. */
        const float shrink = sqrtf(sr_clamp(sample->alpha[i], 0, 1)), size = sample->size[0][i] * shrink;
        if (sample->shown[i] == 0 || !(size * out->magnify[i] >= SMALLEST_MESH))
            continue;
        dots.shown[i] = 0;
        sr_basis axes = sr_basis_from_degrees(sr_add(SR_LANE(rotation, i), (sr_vec){0, 0, sample->angle[i]}));
        if (tumbles)
            axes = sr_basis_mul(
                tumbled(((const sr_lane_uint *)sample->block.input[SR_IN_KEY])[i], tumble[i] * sample->age[i] / 360),
                axes);
        axes =
            (sr_basis){sr_scale(axes.x, size / longest), sr_scale(axes.y, up * sample->size[1][i] * shrink / longest),
                       sr_scale(axes.z, size / longest)};
        axes = sr_basis_mul(axes, turned);
        SR_PUSH(*job->models,
                (sr_model_particle){
                    &self->prop, sr_sub(SR_LANE(sample->position, i), sr_rotate(axes, self->prop.draw_mesh->middle)),
                    axes, sr_scale(sr_color_light(SR_LANE(sample->color, i), job->look->linear), intensity[i]),
                    SR_LANE(sample->velocity, i)});
    }
    sr_projection_finish(job, &dots, out);
    sr_classify(job, &dots, out, slice->batch->count);
}

const sr_figure sr_figure_model = {
    {"model", "a lit solid whose longest side is `size`, tinted by the particle's colour", keys, sizeof(model)},
    .blend = "alpha",
    .shader = sr_disc_shader,
    .mean = SR_PI / 4,
    .variance = 1.0f / 16,
    .round = true,
    .radial = true,
    .lit = true,
    .prepare = prepare,
    .emit = emit,
};
