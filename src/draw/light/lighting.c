#include "draw/light/particle_lights.h"
#include "draw/view/shot.h"

#include <stdlib.h>
#include <string.h>

/* So many suns, and points of the scene's own, are never merged. The other lamps are shared out. */
enum { MOST_EXACT = SR_MAX_LAMPS - 2 };

typedef struct {
    const sr_shot *shot;
    SR_ARRAY(sr_swarm) swarms;
} gathering;

static sr_vec read_value(const sr_fixture *fixture, const sr_value *value, double seconds)
{
    return sr_eval_at(value, sr_performance_instant(fixture->performance, seconds, fixture->key));
}

static sr_vec place_at(const sr_fixture *fixture, double seconds)
{
    return sr_performance_place(fixture->performance, read_value(fixture, &fixture->light->point, seconds));
}

static void add_fixture(sr_lighting *lighting, sr_clusters *shared, const sr_fixture *fixture, const sr_shot *shot)
{
    const sr_light *self = fixture->light;
    const sr_performance *performance = fixture->performance;
    const bool linear = shot->scenery->linear, room = lighting->lamp_count < MOST_EXACT;
    const double t = sr_performance_time(performance, shot->seconds);
    sr_vec light = sr_scale(sr_color_light(read_value(fixture, &self->shine.color, t), linear),
                            read_value(fixture, &self->shine.intensity, t).x);
    if (!(sr_light_weight(light) > 0))
        return;
    if (self->ambient.width) {
        light = sr_times(light, sr_color_light(read_value(fixture, &self->ambient, t), linear));
        lighting->ambient = sr_add(lighting->ambient, light);
    } else if (self->sun.width) {
        const sr_vec toward = sr_unit(sr_performance_turn(performance, read_value(fixture, &self->sun, t)));
        if (room && sr_length(toward) > 0)
            lighting->lamps[lighting->lamp_count++] = (sr_lamp){true, toward, light};
        else /* A ball catches a quarter as much as a surface that faces the sun. */
            lighting->ambient = sr_along(lighting->ambient, light, 0.25f);
    } else {
        const sr_vec place = place_at(fixture, t);
        const float reach = read_value(fixture, &self->shine.reach, t).x * performance->scale;
        const float radius = sr_max(read_value(fixture, &self->shine.radius, t).x * performance->scale, 1e-6f);
        light = sr_scale(light, reach * reach);
        if (!sr_light_counts(place, light, radius))
            return;
        if (room && !performance->name[0])
            lighting->lamps[lighting->lamp_count++] = (sr_lamp){false, place, light, radius};
        else
            SR_PUSH(*shared,
                    (sr_cluster){sr_cluster_key(place_at(fixture, 0), fixture->key), place, light, radius * radius});
    }
}

static void find_swarms(gathering *work, const sr_slice *slices, size_t slice_count)
{
    for (size_t i = 0; i < slice_count; i++) {
        const sr_shine *shine = work->shot->scenery->rig.shines[slices[i].source->emitter->rank];
        if (!sr_shines(shine))
            continue;
        if (!work->swarms.count || slices[i].source != slices[i - 1].source)
            SR_PUSH(work->swarms, (sr_swarm){shine, &slices[i]});
        work->swarms.items[work->swarms.count - 1].slice_count++;
    }
}

static void gather_swarm(void *context, size_t item, int worker)
{
    (void)worker;
    const gathering *work = context;
    sr_swarm_gather(&work->swarms.items[item], &work->shot->view, work->shot->scenery->linear);
}

void sr_lighting_gather(sr_lighting *lighting, const sr_shot *shot, const sr_slice *slices, size_t slice_count,
                        sr_pool *pool)
{
    const sr_rig *rig = &shot->scenery->rig;
    *lighting = (sr_lighting){0};
    if (!rig->lit) {
        lighting->ambient = (sr_vec){0.25f, 0.25f, 0.25f};
        lighting->lamps[lighting->lamp_count++] =
            (sr_lamp){true, sr_scale(shot->view.axes.z, -1), {0.75f, 0.75f, 0.75f}};
    }
    sr_clusters shared = {0};
    for (const sr_fixture *fixture = rig->fixtures; fixture < rig->fixtures + rig->fixture_count; fixture++)
        if (shot->seconds >= fixture->begin && shot->seconds < fixture->end)
            add_fixture(lighting, &shared, fixture, shot);

    gathering work = {shot};
    find_swarms(&work, slices, slice_count);
    sr_pool_for(pool, work.swarms.count, gather_swarm, &work);
    for (size_t i = 0; i < work.swarms.count; i++) {
        sr_swarm *swarm = &work.swarms.items[i];
        const sr_source *source = swarm->slices->source;
        swarm->root.key =
            sr_cluster_key(source->performance->position, (source->performance->seed & 0xffc00000) | source->key >> 10);
        if (swarm->clusters.count)
            SR_PUSH(shared, swarm->root);
    }

    const int exact = lighting->fine_count = lighting->lamp_count;
    memcpy(lighting->fine, lighting->lamps, sizeof lighting->lamps);
    if (shared.count) {
        const sr_cluster root = sr_clusters_join(&shared, 0, &shot->view);
        lighting->lamp_count += sr_cluster_lamps(&root, SR_MAX_LAMPS - exact, lighting->lamps + exact);
        lighting->fine_count += sr_cluster_lamps(&root, SR_MAX_FINE_LAMPS - exact, lighting->fine + exact);
    }
    for (size_t i = 0; i < work.swarms.count; i++)
        free(work.swarms.items[i].clusters.items);
    free(work.swarms.items);
    free(shared.items);
}

SR_KERNEL(shine,
          (const sr_lighting *lighting, const sr_sample *restrict sample, sr_lanes *restrict light,
           sr_lanes *restrict from),
          (lighting, sample, light, from))
{
    const int lanes = sample->block.lanes;
    sr_vec even = lighting->ambient, toward_suns = {0, 0, 0};
    for (const sr_lamp *lamp = lighting->fine; lamp < lighting->fine + lighting->fine_count; lamp++)
        if (lamp->sun) {
            even = sr_add(even, lamp->light);
            toward_suns = sr_along(toward_suns, lamp->place, sr_light_weight(lamp->light));
        }
    for (int i = 0; i < lanes; i++) {
        SR_SET_LANE(light, i, even);
        SR_SET_LANE(from, i, toward_suns);
    }
    for (int l = 0; l < lighting->fine_count; l++) {
        const sr_lamp lamp = lighting->fine[l];
        if (lamp.sun)
            continue;
        const float weight = sr_light_weight(lamp.light), spread = lamp.radius * lamp.radius;
        SR_INDEPENDENT
        for (int i = 0; i < lanes; i++) {
            /* A particle is a ball: a lamp inside it lights it evenly, and little more than one at its rim. */
            const sr_vec way = sr_sub(lamp.place, SR_LANE(sample->position, i));
            const float fall = 1 / (sr_dot(way, way) + spread + sample->size[0][i] * sample->size[1][i] / 4);
            SR_SET_LANE(light, i, sr_along(SR_LANE(light, i), lamp.light, fall));
            SR_SET_LANE(from, i, sr_along(SR_LANE(from, i), way, weight * fall * sqrtf(fall)));
        }
    }
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(from, i, sr_scale(SR_LANE(from, i), 1 / sr_max(sr_light_weight(SR_LANE(light, i)), 1e-20f)));
}

void sr_lighting_shine(const sr_lighting *lighting, const sr_sample *sample, sr_lanes *light, sr_lanes *from)
{
    shine(lighting, sample, light, from);
}
