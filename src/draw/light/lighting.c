#include "draw/light/lighting.h"

#include <stdlib.h>

/* So many suns, and points of the scene's own, are never merged. The other lamps are shared out. */
enum { MOST_EXACT = SR_MAX_LAMPS - 2 };

/* For shadows on particles, as in sr_medium_shade. */
#define SCATTERED 0.25f

typedef struct {
    const sr_shot *shot;
    SR_ARRAY(sr_particle_lights) streams;
} light_gathering;

static sr_vec read_value(const sr_light_instance *light_instance, const sr_value *value, double seconds)
{
    return sr_eval_at(value, sr_instance_instant(light_instance->instance, seconds, light_instance->key));
}

static sr_vec place_at(const sr_light_instance *light_instance, double seconds)
{
    return sr_instance_point(light_instance->instance,
                             read_value(light_instance, &light_instance->light->point, seconds));
}

static void add_exact(sr_lighting *lighting, sr_lamp lamp, bool shadow)
{
    lamp.shadow = shadow ? ++lighting->shadow_count : 0;
    lighting->lamps[lighting->lamp_count++] = lamp;
}

/* The suns and ambient lights that cues have brought. The second kind has no direction. */
typedef struct {
    struct {
        sr_vec toward, light;
    } items[SR_MAX_LAMPS];
    int count;
} cued_daylight;

/* An effect needs a sun of its own to shadow itself, but five copies of it should not make five suns. */
static bool shines_already(cued_daylight *seen, sr_vec toward, sr_vec light)
{
    for (int i = 0; i < seen->count; i++)
        if (sr_length(sr_sub(seen->items[i].toward, toward)) + sr_length(sr_sub(seen->items[i].light, light)) == 0)
            return true;
    if (seen->count < SR_MAX_LAMPS) {
        seen->items[seen->count].toward = toward;
        seen->items[seen->count++].light = light;
    }
    return false;
}

static void add_light_instance(sr_lighting *lighting, sr_clusters *shared, cued_daylight *seen,
                               const sr_light_instance *light_instance, const sr_shot *shot)
{
    const sr_light *self = light_instance->light;
    const sr_effect_instance *instance = light_instance->instance;
    const bool linear = shot->scene->linear, room = lighting->lamp_count < MOST_EXACT,
               shadow = self->shadow && lighting->shadow_count < SR_MAX_SHADOWS;
    const bool once = shot->scene->rig.shadowed && instance->name[0];
    const double t = sr_instance_time(instance, shot->seconds);
    sr_vec light = sr_scale(sr_color_light(read_value(light_instance, &self->emission.color, t), linear),
                            read_value(light_instance, &self->emission.intensity, t).x);
    if (!(sr_light_weight(light) > 0))
        return;
    if (self->ambient.width) {
        light = sr_mul(light, sr_color_light(read_value(light_instance, &self->ambient, t), linear));
        if (!once || !shines_already(seen, (sr_vec){0}, light))
            lighting->ambient = sr_add(lighting->ambient, light);
    } else if (self->sun.width) {
        const sr_vec toward = sr_normalize(sr_instance_vector(instance, read_value(light_instance, &self->sun, t)));
        if (once && shines_already(seen, toward, light))
            return;
        if (room && sr_length(toward) > 0)
            add_exact(lighting, (sr_lamp){true, toward, light, .softness = (int)self->softness}, shadow);
        else /* A ball catches a quarter as much as a surface that faces the sun. */
            lighting->ambient = sr_madd(lighting->ambient, light, 0.25f);
    } else {
        const sr_vec place = place_at(light_instance, t);
        const float reach = read_value(light_instance, &self->emission.reach, t).x * instance->scale;
        const float radius = sr_max(read_value(light_instance, &self->emission.radius, t).x * instance->scale, 1e-6f);
        light = sr_scale(light, reach * reach);
        if (!sr_light_counts(place, light, radius))
            return;
        if (room && (shadow || !instance->name[0]))
            add_exact(lighting, (sr_lamp){false, place, light, radius, .softness = (int)self->softness}, shadow);
        else
            SR_PUSH(*shared, (sr_cluster){sr_cluster_key(place_at(light_instance, 0), light_instance->key), place,
                                          light, radius * radius});
    }
}

static void find_streams(light_gathering *work, const sr_slice *slices, size_t slice_count)
{
    for (size_t i = 0; i < slice_count; i++) {
        const sr_emission *emission = work->shot->scene->rig.emissions[slices[i].source->rank];
        if (!sr_emits_light(emission))
            continue;
        if (!work->streams.count || slices[i].source != slices[i - 1].source)
            SR_PUSH(work->streams, (sr_particle_lights){emission, &slices[i]});
        work->streams.items[work->streams.count - 1].slice_count++;
    }
}

static void gather_particle_lights(void *context, size_t item, int worker)
{
    (void)worker;
    const light_gathering *work = context;
    sr_particle_lights_gather(&work->streams.items[item], &work->shot->view, work->shot->scene->linear);
}

void sr_lighting_gather(sr_lighting *lighting, const sr_shot *shot, const sr_slice *slices, size_t slice_count,
                        const sr_clusters *fires, sr_pool *pool)
{
    const sr_rig *rig = &shot->scene->rig;
    *lighting = (sr_lighting){0};
    if (!rig->lit) {
        lighting->ambient = (sr_vec){0.25f, 0.25f, 0.25f};
        lighting->lamps[lighting->lamp_count++] =
            (sr_lamp){true, sr_scale(shot->view.axes.z, -1), {0.75f, 0.75f, 0.75f}};
    }
    sr_clusters shared = {0};
    cued_daylight seen = {0};
    for (size_t i = 0; i < rig->light_instance_count; i++)
        if (shot->seconds >= rig->light_instances[i].begin && shot->seconds < rig->light_instances[i].end)
            add_light_instance(lighting, &shared, &seen, &rig->light_instances[i], shot);

    light_gathering work = {shot};
    find_streams(&work, slices, slice_count);
    sr_pool_for(pool, work.streams.count, gather_particle_lights, &work);
    for (size_t i = 0; i < work.streams.count; i++) {
        sr_particle_lights *particle_lights = &work.streams.items[i];
        const sr_source *source = particle_lights->slices->source;
        particle_lights->root.key =
            sr_cluster_key(source->instance->position, (source->instance->seed & 0xffc00000) | source->key >> 10);
        if (particle_lights->clusters.count)
            SR_PUSH(shared, particle_lights->root);
    }

    for (size_t i = 0; i < fires->count; i++)
        SR_PUSH(shared, fires->items[i]);

    const int exact = lighting->exact_count = lighting->fine_count = lighting->lamp_count;
    memcpy(lighting->fine, lighting->lamps, sizeof lighting->lamps);
    if (shared.count) {
        const sr_cluster root = sr_clusters_join(&shared, 0, &shot->view);
        lighting->lamp_count += sr_cluster_lamps(&root, SR_MAX_LAMPS - exact, lighting->lamps + exact);
        lighting->fine_count += sr_cluster_lamps(&root, SR_MAX_FINE_LAMPS - exact, lighting->fine + exact);
    }
    for (size_t i = 0; i < work.streams.count; i++)
        free(work.streams.items[i].clusters.items);
    free(work.streams.items);
    free(shared.items);
}

/* A particle is a ball: a lamp inside it lights it evenly, and little more than one at its rim. */
SR_INLINE float falloff(const sr_lamp *lamp, sr_vec way, const sr_sample *sample, int i)
{
    return 1 / (sr_dot(way, way) + lamp->radius * lamp->radius + sample->size[0][i] * sample->size[1][i] / 4);
}

/* A particle is lit by what reaches its near side, or it would lie in its own shadow. */
SR_INLINE void add_shadowed(const sr_shadow *shadow, const sr_sample *restrict sample, float near_side,
                            sr_lanes *restrict light, sr_lanes *restrict from)
{
    const sr_lamp lamp = shadow->lamp;
    const int lanes = sample->block.lanes;
    const float weight = sr_light_weight(lamp.light), point = !lamp.sun;
    _Alignas(64) sr_lanes way[3], side[3], lit;
    for (int i = 0; i < lanes; i++) {
        SR_SET_LANE(way, i, sr_madd(lamp.place, SR_LANE(sample->position, i), -point));
        SR_SET_LANE(
            side, i,
            sr_madd(SR_LANE(sample->position, i), sr_normalize(SR_LANE(way, i)), near_side * sample->size[0][i]));
    }
    sr_shadow_find(shadow, &(sr_receivers){{side[0], side[1], side[2]}, lanes, .scattered = SCATTERED}, lit);
    for (int i = 0; i < lanes; i++) {
        const float fall = sr_select(lamp.sun, 1, falloff(&lamp, SR_LANE(way, i), sample, i));
        SR_SET_LANE(light, i, sr_madd(SR_LANE(light, i), lamp.light, fall * lit[i]));
        SR_SET_LANE(from, i, sr_madd(SR_LANE(from, i), SR_LANE(way, i), weight * fall * sqrtf(fall) * lit[i]));
    }
}

SR_PUBLIC_KERNEL(sr_lighting_on_particles,
                 (const sr_lighting *lighting, const sr_sample *restrict sample, float near_side,
                  sr_lanes *restrict light, sr_lanes *restrict from),
                 (lighting, sample, near_side, light, from))
{
    const int lanes = sample->block.lanes;
    sr_vec even = lighting->ambient, toward_suns = {0, 0, 0};
    for (const sr_lamp *lamp = lighting->fine; lamp < lighting->fine + lighting->fine_count; lamp++)
        if (lamp->sun && !sr_lighting_shadow(lighting, lamp)) {
            even = sr_add(even, lamp->light);
            toward_suns = sr_madd(toward_suns, lamp->place, sr_light_weight(lamp->light));
        }
    for (int i = 0; i < lanes; i++) {
        SR_SET_LANE(light, i, even);
        SR_SET_LANE(from, i, toward_suns);
    }
    for (int l = 0; l < lighting->fine_count; l++) {
        const sr_lamp lamp = lighting->fine[l];
        const sr_shadow *shadow = sr_lighting_shadow(lighting, &lamp);
        if (shadow)
            add_shadowed(shadow, sample, near_side, light, from);
        if (shadow || lamp.sun)
            continue;
        const float weight = sr_light_weight(lamp.light);
        SR_INDEPENDENT
        for (int i = 0; i < lanes; i++) {
            const sr_vec way = sr_sub(lamp.place, SR_LANE(sample->position, i));
            const float fall = falloff(&lamp, way, sample, i);
            SR_SET_LANE(light, i, sr_madd(SR_LANE(light, i), lamp.light, fall));
            SR_SET_LANE(from, i, sr_madd(SR_LANE(from, i), way, weight * fall * sqrtf(fall)));
        }
    }
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(from, i, sr_scale(SR_LANE(from, i), 1 / sr_max(sr_light_weight(SR_LANE(light, i)), 1e-20f)));
}
