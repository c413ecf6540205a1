/* The light that leaves a surface toward the eye. */
#include "draw/aov/aov_values.h"
#include "draw/light/lighting.h"
#include "draw/world/coarse_shading.h"
#include "draw/world/shading.h"

/* As in sr_medium_shade. Smoke sends on some of the light that it stops. */
#define SCATTERED 0.1f

typedef struct {
    _Alignas(64) sr_lanes diffuse[3], specular[3];
} gathered;

SR_INLINE sr_vec way_to_lamp(const sr_fragments *self, sr_lamp lamp, bool sun, int i)
{
    return sun ? lamp.place : sr_sub(lamp.place, SR_LANE(self->position, i));
}

/* The highlight is Blinn's near its peak, with the long skirt that real surfaces have. In one loop, the CPU would wait
 * on its long chain of results. */
SR_INLINE void add_lamp(const sr_fragments *restrict self, gathered *restrict sum, sr_lamp lamp, bool sun, bool glossy,
                        float shininess, const float *restrict lit)
{
    const int lanes = self->lanes;
    _Alignas(64) sr_lanes per_length, gloss, peak;
    for (int i = 0; i < lanes; i++) {
        const sr_vec way = way_to_lamp(self, lamp, sun, i);
        per_length[i] = sun ? 1 : sr_rough_per_root(sr_dot(way, way) + lamp.radius * lamp.radius);
    }
    for (int i = 0; i < lanes; i++) {
        /* A broad lamp still lights a surface that its middle lies in. */
        const float wrap = sun ? 0 : 0.5f * lamp.radius * lamp.radius * per_length[i];
        const float facing =
            sr_max(sr_dot(SR_LANE(self->normal, i), way_to_lamp(self, lamp, sun, i)) + wrap, 0) * per_length[i];
        const float fall = per_length[i] * per_length[i] * lit[i];
        SR_SET_LANE(sum->diffuse, i, sr_madd(SR_LANE(sum->diffuse, i), lamp.light, facing * fall));
        gloss[i] = fall * sr_min(facing * 8, 1);
    }
    for (int i = 0; glossy && i < lanes; i++) {
        const sr_vec half = sr_madd(SR_LANE(self->to_eye, i), way_to_lamp(self, lamp, sun, i), per_length[i]);
        const float along = sr_dot(SR_LANE(self->normal, i), half), whole = sr_dot(half, half) + 1e-12f;
        peak[i] = whole / (whole + shininess / 4 * sr_max(whole - along * along, 0));
    }
    for (int i = 0; glossy && i < lanes; i++)
        SR_SET_LANE(sum->specular, i, sr_madd(SR_LANE(sum->specular, i), lamp.light, peak[i] * peak[i] * gloss[i]));
}

static void find_shadow(const void *shadow, const float *const in[], int lanes, float *const out[])
{
    sr_shadow_find(shadow, &(sr_receivers){{in[0], in[1], in[2]}, lanes, {in[3], in[4], in[5]}, SCATTERED}, out[0]);
}

/* The share of a lamp's light that reaches each fragment. */
static const float *light_reaching(const sr_fragments *self, bool casts, const sr_shadow *shadow, float *memory)
{
    __extension__ static const sr_lanes all = {[0 ... SR_BLOCK - 1] = 1};
    if (!shadow)
        return all;
    sr_coarse_term term = {find_shadow,
                           shadow,
                           {self->position[0], self->position[1], self->position[2]},

                           .apex = shadow->lamp.place,
                           .tolerance = 0.03f};
    for (int axis = 0; casts && axis < 3; axis++)
        term.in[3 + axis] = self->normal[axis];
    term.out[0] = memory;
    sr_shadow_detail(shadow, &term.reach, &term.widening);
    sr_coarse_evaluate(self, &term);
    return memory;
}

/* Suns and ambient light stand for what lights the footage already, so they can only be taken away. The rest is new. */
SR_KERNEL(catch_light, (sr_fragments *restrict self, const sr_lighting *lighting, float gain), (self, lighting, gain))
{
    const int lanes = self->lanes;
    gathered added = {0};
    _Alignas(64) sr_lanes memory, whole;
    for (int i = 0; i < lanes; i++)
        whole[i] = sr_light_weight(lighting->ambient) + 1e-9f, self->alpha[i] = 0;
    for (const sr_lamp *lamp = lighting->lamps; lamp < lighting->lamps + lighting->lamp_count; lamp++) {
        const float *lit = light_reaching(self, false, sr_lighting_shadow(lighting, lamp), memory);
        const sr_vec toward = sr_scale(lamp->place, sr_light_weight(lamp->light));
        if (!lamp->sun)
            add_lamp(self, &added, *lamp, false, false, 0, lit);
        for (int i = 0; i < (lamp->sun ? lanes : 0); i++) {
            const float own = sr_max(sr_dot(SR_LANE(self->normal, i), toward), 0);
            whole[i] += own;
            self->alpha[i] += own * (1 - lit[i]);
        }
    }
    for (int i = 0; i < lanes; i++) {
        self->alpha[i] /= whole[i];
        SR_SET_LANE(self->light, i, sr_scale(sr_mul(SR_LANE(self->color, i), SR_LANE(added.diffuse, i)), gain));
    }
}

SR_KERNEL(add_lamps, (sr_fragments *restrict self, const sr_evaluated_material *given, const sr_lighting *lighting),
          (self, given, lighting))
{
    const sr_evaluated_material evaluated = *given;
    const sr_vec ambient = lighting->ambient;
    const int lanes = self->lanes;
    gathered sum;
    for (int i = 0; i < lanes; i++) {
        SR_SET_LANE(sum.diffuse, i, ambient);
        SR_SET_LANE(sum.specular, i, sr_scale(ambient, 0));
    }
    _Alignas(64) sr_lanes memory;
    for (const sr_lamp *lamp = lighting->lamps; lamp < lighting->lamps + lighting->lamp_count; lamp++) {
        const float *lit = light_reaching(self, evaluated.casts_shadow, sr_lighting_shadow(lighting, lamp), memory);
        if (lamp->sun && evaluated.specular > 0)
            add_lamp(self, &sum, *lamp, true, true, evaluated.shininess, lit);
        else if (lamp->sun)
            add_lamp(self, &sum, *lamp, true, false, 0, lit);
        else if (evaluated.specular > 0)
            add_lamp(self, &sum, *lamp, false, true, evaluated.shininess, lit);
        else
            add_lamp(self, &sum, *lamp, false, false, 0, lit);
    }
    if (evaluated.specular == 0 && evaluated.reflect == 0) {
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(self->light, i, sr_mul(SR_LANE(self->color, i), SR_LANE(sum.diffuse, i)));
        return;
    }
    for (int i = 0; i < lanes; i++) {
        const sr_vec color = SR_LANE(self->color, i), white = {1, 1, 1};
        const sr_vec sheen = sr_madd(white, sr_sub(color, white), evaluated.metal);
        SR_SET_LANE(self->light, i,
                    sr_madd(sr_mul(color, SR_LANE(sum.diffuse, i)), sr_mul(sheen, SR_LANE(sum.specular, i)),
                            evaluated.specular));
        SR_SET_LANE(self->color, i, sheen);
    }
}

/* By Schlick's form of Fresnel's law. `color` now holds the tint of what is mirrored. */
SR_KERNEL(reflect, (sr_fragments *restrict self, const sr_evaluated_material *evaluated, const sr_shading *shading),
          (self, evaluated, shading))
{
    const sr_atmosphere air = shading->air;
    const float least = evaluated->reflect, most = sr_min(least * 50, 1);
    sr_lanes image[3] = {0};
    if (evaluated->mirror && shading->water.image.pixels)
        sr_water_mirror(&shading->water, self, image);
    else
        for (int i = 0, lanes = self->lanes; i < lanes; i++) {
            const sr_vec normal = SR_LANE(self->normal, i), to_eye = SR_LANE(self->to_eye, i);
            SR_SET_LANE(image, i, sr_atmosphere_sky(&air, 2 * sr_dot(normal, to_eye) * normal.y - to_eye.y));
        }
    for (int i = 0, lanes = self->lanes; i < lanes; i++) {
        const float glance = sr_clamp(1 - sr_dot(SR_LANE(self->normal, i), SR_LANE(self->to_eye, i)), 0, 1),
                    square = glance * glance;
        const sr_vec light = SR_LANE(self->light, i);
        SR_SET_LANE(self->light, i,
                    sr_madd(light, sr_sub(sr_mul(SR_LANE(image, i), SR_LANE(self->color, i)), light),
                            least + (most - least) * square * square * glance));
    }
}

SR_KERNEL(expose, (sr_fragments *restrict self, sr_vec emissive, const sr_shading *shading), (self, emissive, shading))
{
    const sr_vec fog = shading->air.fog;
    const float gain = shading->gain;
    sr_lanes transmittance;
    if (shading->air.density > 0)
        sr_atmosphere_transmittance(&shading->air, shading->shot,
                                    (const float *[]){self->position[0], self->position[1], self->position[2]},
                                    self->lanes, transmittance);
    else
        for (int i = 0; i < self->lanes; i++)
            transmittance[i] = 1;
    for (int i = 0, lanes = self->lanes; i < lanes; i++) {
        const sr_vec light = sr_scale(
            sr_madd(sr_scale(sr_add(SR_LANE(self->light, i), emissive), transmittance[i]), fog, 1 - transmittance[i]),
            gain);
        SR_SET_LANE(self->light, i,
                    (sr_vec){sr_clamp(light.x, 0, 1e6f), sr_clamp(light.y, 0, 1e6f), sr_clamp(light.z, 0, 1e6f)});
    }
}

SR_KERNEL(find_values, (sr_fragments *restrict self, const sr_shot *shot), (self, shot))
{
    const sr_aov_view seen = sr_aov_view_of(shot);
    const int lanes = self->lanes;
    for (int i = 0; i < (seen.aov == SR_AOV_DEPTH ? lanes : 0); i++)
        SR_SET_LANE(self->light, i, sr_aov_depth(&seen, SR_LANE(self->position, i)));
    for (int i = 0; i < (seen.aov == SR_AOV_MOTION ? lanes : 0); i++)
        SR_SET_LANE(self->light, i, sr_aov_motion(&seen, SR_LANE(self->position, i), SR_LANE(self->color, i)));
    for (int i = 0; i < (seen.aov == SR_AOV_NORMAL ? lanes : 0); i++)
        SR_SET_LANE(self->light, i, sr_aov_normal(sr_unrotate(seen.view.axes, SR_LANE(self->normal, i))));
}

/* What a surface mirrors is the sky, which keeps its hue, or a picture that is turned already. */
static void turn_hue(sr_fragments *fragments, const sr_evaluated_material *evaluated, sr_hue hue)
{
    sr_hue_turn_lanes(hue, SR_CHANNELS(fragments->light), fragments->lanes);
    if (evaluated->reflect > 0)
        sr_hue_turn_lanes(hue, SR_CHANNELS(fragments->color), fragments->lanes);
}

static void add_emitted(sr_fragments *fragments, sr_lanes *emitted, sr_vec strength, sr_hue hue)
{
    for (int i = 0; i < fragments->lanes; i++)
        SR_SET_LANE(emitted, i, sr_mul(SR_LANE(emitted, i), strength));
    if (hue.turns > 0)
        sr_hue_turn_lanes(hue, SR_CHANNELS(emitted), fragments->lanes);
    for (int i = 0; i < fragments->lanes; i++)
        SR_SET_LANE(fragments->light, i, sr_add(SR_LANE(fragments->light, i), SR_LANE(emitted, i)));
}

void sr_fragments_light(sr_fragments *fragments, const sr_evaluated_material *evaluated, const sr_shading *shading,
                        sr_lanes *emitted)
{
    const sr_aov aov = shading->shot->scene->aov;
    if (sr_aov_is_data(aov) && !sr_aov_is_six_way(aov)) {
        find_values(fragments, shading->shot);
        return;
    }
    const sr_hue hue = shading->shot->hue;
    if (evaluated->catcher) {
        catch_light(fragments, shading->shot->lighting, shading->gain);
        if (hue.turns > 0)
            sr_hue_turn_lanes(hue, SR_CHANNELS(fragments->light), fragments->lanes);
        return;
    }
    if (evaluated->unlit)
        memcpy(fragments->light, fragments->color, sizeof fragments->light);
    else
        add_lamps(fragments, evaluated, shading->shot->lighting);
    if (hue.turns > 0)
        turn_hue(fragments, evaluated, hue);
    if (evaluated->reflect > 0)
        reflect(fragments, evaluated, shading);
    if (emitted)
        add_emitted(fragments, emitted, evaluated->mapped_emissive, hue);
    expose(fragments, sr_hue_turn(hue, evaluated->emissive), shading);
}
